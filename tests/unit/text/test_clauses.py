import pytest

from steadfact_core.text.clauses import clauses


def cut(sentence):
    text = f"Hello. {sentence} Bye."
    return [text[start:end] for start, end in clauses(text, (7, 7 + len(sentence)))]


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("I live in Leeds and I have two cats", ["I live in Leeds", "I have two cats"]),
        ("By the way I'm vegan, so find me a restaurant", ["I'm vegan", "find me a restaurant"]),
        ("Book a table for six, oh and btw I'm allergic to nuts.", ["Book a table for six", "I'm allergic to nuts."]),
        (
            "I like tea, jam and toast, but my wife prefers rice.",
            ["I like tea, jam and toast", "my wife prefers rice."],
        ),
        ("I'm a nurse; can you plan my meals?", ["I'm a nurse", "can you plan my meals?"]),
        ("My name is Ada, I'm 34 and I work nights.", ["My name is Ada", "I'm 34", "I work nights."]),
        ("I'm dyslexic, so from now on, use short words.", ["I'm dyslexic", "from now on, use short words."]),
        ("Suggest a hike because I have a bad knee.", ["Suggest a hike", "I have a bad knee."]),
        ("I'm vegan and if I travel, I pack lunch.", ["I'm vegan", "if I travel, I pack lunch."]),
        ("Since I'm diabetic, suggest a dessert.", ["I'm diabetic", "suggest a dessert."]),
        ("I'm colour-blind, use patterns in charts.", ["I'm colour-blind", "use patterns in charts."]),
        ("I'm vegan, can you make it dairy-free?", ["I'm vegan", "can you make it dairy-free?"]),
        ("I'm vegetarian and live in Leeds.", ["I'm vegetarian", "live in Leeds."]),
        ("Tell me when it opens, oh and I'm vegan.", ["Tell me when it opens", "I'm vegan."]),
        ("我住在杭州，养了两只猫", ["我住在杭州", "养了两只猫"]),
        ("帮我订个餐厅，对了我对花生过敏", ["帮我订个餐厅", "我对花生过敏"]),
        ("我是护士，我老公在银行工作。", ["我是护士", "我老公在银行工作。"]),
        ("我不吃辣，所以帮我找家粤菜馆。", ["我不吃辣", "帮我找家粤菜馆。"]),
        ("帮我写个周报，顺便说一下，我在做风控。", ["帮我写个周报", "我在做风控。"]),
    ],
)
def test_independent_clauses_part_without_their_joining_word(sentence, parts):
    assert cut(sentence) == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "I like apples, pears and plums.",
        "I cook, write and plan trips.",
        "I love my dog, my cat and my retired neighbour.",
        "I want to retire and live in Spain.",
        "My wife and I live in Leeds.",
        "On Sundays my wife and I go hiking.",
        "I know that Sam and I work well together.",
        "If I move to Rome, I will need a car and I will sell the bike.",
        "When I ask for code, use tabs.",
        "I want not tea but coffee.",
        "I don't live in York, I live in Leeds.",
        "I used to smoke but I stopped.",
        "I lived in York but now I live in Leeds.",
        "I have a dog and I walk it daily.",
        "Tom said he was ill and I was to blame.",
        'My motto is "I came, I saw, I left".',
        "From now on, use Slack.",
        "For work trips, I prefer aisle seats.",
        "From now on, use Slack and never send email.",
        "Never use jargon and make things up.",
        "This week I'm in Rome and I work mornings.",
        "I have played chess since I was six.",
        "Keep answers short so I can read on my phone.",
        "我喜欢苹果、梨，还有李子。",
        "如果我搬去北京，我就买车。",
        "我不是老师，我是医生。",
        "我要的不是茶，而是咖啡。",
        "以后，请用中文回答。",
        "从现在开始，请用中文回答。",
        "写代码的时候，请用空格缩进。",
        "在工作上，我喜欢直接一点。",
        "同事说他病了，我是替补。",
        "我姐姐是医生，住在上海。",
    ],
)
def test_what_depends_on_the_rest_of_its_sentence_stays_with_it(sentence):
    assert cut(sentence) == [sentence]
