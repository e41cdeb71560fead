import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.secrets import redact


def filler(length):
    return ("Fake0Key1" * 20)[:length]


# Joined here, so that no scanner takes them for real.
KEYS = [
    "AK" + "IA" + "FAKE" * 4,
    "gh" + "p_" + filler(36),
    "gh" + "p_" + "a1" * 18,
    "github" + "_pat_" + filler(60),
    "gl" + "pat-" + filler(20),
    "s" + "k-proj-" + filler(80),
    "s" + "k-ant-api03-" + filler(90),
    "s" + "k-" + "0a" * 16,
    "s" + "k_live_" + filler(99),
    "AI" + "za" + filler(35),
    "h" + "f_" + filler(34),
    "xo" + "xb-" + "1234567890-1234567890-" + filler(24),
    "S" + "G." + filler(22) + "." + filler(43),
    "S" + "K" + "0a" * 16,
    "0a" * 16 + "-u" + "s12",
    "123456789" + ":" + filler(35),
    "LT" + "AI" + filler(20),
    "s" + "f_" + "fakeKey-0_" * 4 + "end",
    "ey" + "J" + filler(20) + ".ey" + "J" + filler(30) + "." + filler(43),
]
CARD = "4111" + "1111" * 3
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
@pytest.mark.parametrize("sentence", ["Use {}. Thanks", "用{}调用", 'X="{}"'])
def test_a_providers_key_goes_whole(key, sentence):
    assert redact(sentence.format(key)) == sentence.format("[redacted]")


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("I deploy on Fridays. My database password is {}.", "plum-0000-fake"),
        ("My password is {} and I keep bees.", "swordfish"),
        ("The password for the office wifi is {}, thanks", "Tr0ub4dor&3"),
        ("my passphrase is {}.", "correct horse battery staple"),
        ('The password is "{}".', "too many cooks"),
        ("I changed my password to {} yesterday", "hunter2"),
        ("My password is {}, sorry.", "£ondon€99§x"),
        ("authorization: basic {}", "ZmFrZTpmYWtlMTIz"),
        ("I changed my password from {0} to {0}.", "hunter2"),
        ("{} is my wifi password", "hunter2"),
        ('Use "{}" as the passphrase.', "nine tall otters"),
        ("The password they sent me on Monday was {}", "Spr1ng-Fake!"),
        ("The password for Dad's tablet, if I forget, is {}.", "Fake1950x"),
        ("My password's {}, and my name is Kim.", "swordfish"),
        ("pasword is {} i think", "Fake2020!"),
        ("I unlock the tablet with {}", "135790"),
        ("user kim, pass {}", "n0treal"),
        ("Cookie: sessionid={}", filler(24)),
        ("mdp du portail : {}", "brioche2031"),
        ("取款密码我设的是{}", "135790"),
        ("wifi密码跟以前一样，还是 {}", "abcd1234"),
        ("The code to my phone is {}", "4455"),
        ("login kim, password {}", "hunter2"),
        ("The password to my laptop is {}.", "redwing"),
        ("my password is {}", "butterfly"),
        ("Password: {}\nI keep bees.", "swordfish"),
        ("DB_PASSWORD={}", "swordfish"),
        ("Server=db;Password={};Timeout=5", "hunter2"),
        ('{{"password": "{}", "user": "kim"}}', "abc"),
        ("My PIN is {}.", "4821"),
        ("the door code is {}", "4821#"),
        ("api_key = '{}'", filler(14)),
        ("My token is {}.", filler(32)),
        ("aws_secret_access_key = {}", filler(20) + "/" + filler(19)),
        ("Authorization: Bearer {}", filler(30)),
        ("postgres://kim:{}@db.example.com/app", "p@ss-fake"),
        ("redis://:{}@localhost:6379", "fake"),
        ("我的密码是{}，别告诉别人。", "plum0000"),
        ("WiFi密码：{}", "swordfish"),
        ("银行卡密码{}记一下", "482193"),
        ("我把密码改成了{}。", "abc123!"),
        ("密码是“{}”", "芝麻开门"),
        ("Here:\n{}\nI keep bees.", f"{BEGIN}\n{filler(64)}\nabc=\n{END}"),
        ("Here:\n{}\nI keep bees.", f"{BEGIN}\n{filler(64)}\n{filler(64)}"),
        ("Pay with {}.", CARD),
        ("{0}.{0}", CARD),
        ("Pay with {} 12/28", "4111 " + "1111 1111 1111"),
        ("卡号{}。", "5555-" + "5555-5555-4444"),
        ("Amex {}", "3782 " + "822463 10005"),
    ],
)
def test_a_stated_secret_goes_and_its_sentence_stays(sentence, secret):
    redacted = redact(sentence.format(secret))
    assert redacted == sentence.format("[redacted]")
    assert redact(redacted) == redacted


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009", "\t", "  ", " \u00a0 "])
@pytest.mark.parametrize("hyphen", ["-", "\u2011", "\u2013"])
@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("Hello. My password is {} for now.", "hunter2"),
        ("Mon mot de passe : {}", "hunter2"),
        ("password = {}", "hunter2"),
        ("Pay with {} today.", " ".join(["4111", *["1111"] * 3])),
        ("Pay with {} today.", "-".join(["4111", *["1111"] * 3])),
        ("It is {}, I think.", "123-45-" + "6789"),
    ],
)
def test_no_kind_of_space_or_hyphen_hides_a_secret(sentence, secret, space, hyphen):
    sentence, secret = (each.replace(" ", space).replace("-", hyphen) for each in (sentence, secret))
    assert redact(sentence.format(secret)) == sentence.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "My password manager is Bitwarden.",
        "My password is too short.",
        "My password is stored in 1Password.",
        "The password is incorrect.",
        "Boarding pass: 14A",
        "You unlock the castle with 5000 coins.",
        "I last changed my password in 2019.",
        "The password that I chose was rejected and the ticket is INC48213.",
        "The password they gave me is 12-character nonsense.",
        "postgres://app:${DB_PASSWORD}@db/orders",
        f"The ratio is 0.{CARD}.",
        "My password was leaked last week.",
        "My password is actually really bad.",
        "My password is 12 characters long.",
        "The password is case-sensitive.",
        "I moved my password to Bitwarden.",
        "I forgot my password, what now?",
        "The password reset/recovery page is down.",
        "Never ask for my password: I won't give it.",
        "password = os.environ['DB_PASSWORD']",
        "The key is consistency, and the secret is butter.",
        "Set max_tokens=4096. The sort key is created_at_2024.",
        "Pin 1234 to the board and connect pin 13.",
        "I use sk-learn-compatible-estimators and hf_hub_download_with_retries.",
        "Commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b, id 123e4567-e89b-12d3-a456-426614174000.",
        "See https://example.com:8080/@kim and AbstractSingletonProxyFactoryBean.",
        "Order 4111111111111112 shipped at 1740787200006; call +44 20 7946 0958.",
        "我的密码太短了，密码是8位的。",
        "我的密码管理器是Bitwarden。",
        "密码是什么？",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.lists(
        st.sampled_from(
            [
                *" =:.\"'\n",
                "password",
                " is ",
                "my ",
                "密码",
                "是",
                "pin",
                "hunter2",
                "4821",
                "://a:",
                "@b",
                CARD,
                KEYS[0],
            ]
        ),
        max_size=12,
    ).map("".join)
)
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)


def test_the_rule_set_is_not_loaded_for_an_ordinary_message():
    script = (
        "import sys; from steadfact_core.text.secrets import redact;"
        "redact('See 123e4567-e89b-12d3-a456-426614174000 and AbstractSingletonProxyFactoryBean.');"
        "sys.exit('detect_secrets' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
