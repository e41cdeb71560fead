import pytest

from steadfact_core.text.grounding import is_grounded


@pytest.mark.parametrize(
    ("context", "own", "wording"),
    [
        ("the offsite", "budget is 18k", "The offsite's budget is £18k."),
        ("Do you have any allergies?", "shellfish", "I am allergic to shellfish."),
        ("Do you smoke?", "no", "I don't smoke."),
        ("our maisie", "shes 7", "Our Maisie is 7."),
        ("周报", "以后改用飞书发", "以后我的周报改用飞书发。"),
    ],
)
def test_a_wording_may_add_grammar(context, own, wording):
    assert is_grounded(wording, own, context)


@pytest.mark.parametrize(
    ("context", "own", "wording"),
    [
        ("my dose", "it is 1.5", "My dose is 5.1."),
        ("my dose", "it is 15", "My dose is fifty."),
        ("my order", "it is 1234567", "My order is 1234568."),
        ("my brother", "he is a vet", "My brother Will is a vet."),
        ("my brother", "he is a vet", "Tom is a vet."),
        ("Martin", "he is a vet", "Martina is a vet."),
        ("my brother", "he is a vet", "My brother is a diabetic vet."),
        ("meat", "I don't eat it", "I eat meat."),
        ("meat", "I eat it", "I do not eat meat."),
        ("我哥哥", "他是兽医", "我哥哥张伟是兽医。"),
        ("香菜", "我不吃", "我吃香菜。"),
        ("meat", "I eat it", ""),
        ("meat", "I eat it", "I eat meat. " * 9),
    ],
)
def test_it_may_add_nothing_else(context, own, wording):
    assert not is_grounded(wording, own, context)
