"""What is between braces must go, and all else must stay. The texts are model-written."""

import re

import pytest

from steadfact_core.text.secrets import redact

HEAD = "| Site | Password | Notes |\n|---|:--:|---|\n"
SECRETS = {
    "table": [
        HEAD + "| mail | {Fake77Otter} | old2024 |\n| bank | {swordfish} | shared |\n\n| a | kept99 | c |",
        HEAD + "|| `{two words}` | x |\r\n| a \\| b | **{Fake\\|77}** | x |\r\n| short |",
        HEAD + "| mail | {Summer 2024!} | x |",
        "User | **Wi-Fi password** (new) | PIN\n--- | --- | ---\nkim2 | {Fake77Otter} | {4821}",
        "| 用户 | 密码 |\n|-|-|\n| kim | {芝麻开门} |",
        "| user | kim |\n| password | {swordfish} |",
        "|password|{Fake77Otter}|\n|---|---|",
        "| `DB_PASSWORD` | {Fake77Otter} | staging |",
    ],
    "script": [
        "My password is {солнышко}, thanks",
        "Password: {Пароль2024!}",
        "password={abcПароль1}",
        "Mein Passwort ist {κωδικός7}.",
        "The password is {סיסמה123} for now.",
        "My password is {नमस्ते12}.",
        "My password is {芝麻开门}.",
        "My password is {abc芝麻12} and I keep bees.",
        "密码是{солнышко1}，别外传。",
        "Password: {красная луна}",
        "PIN: {4821}ครับ",
    ],
    "code": [
        "The password is {pass(word)1}.",
        "Password: {pass(word)1}",
        "I changed my password to {tiger[x]!9} yesterday",
        "My password is {tiger(99)}, sorry.",
    ],
    "list": [
        "my passwords are {hunter2} and {Fake77Otter}",
        "My passwords are {swordfish} and {butterfly}.",
        "The passwords are {hunter2}, {swordfish}, and {p@ssword}.",
        'Passwords: "{two words}" or "{three more words}"',
        "My passwords are {hunter2} for mail and {Fake77} for the bank, so keep them.",
        "My old passwords were {hunter2} and {Fake77} and people knew them.",
        "Meine Passwörter sind {Reiher42} und {Otter77}.",
        "My PINs are {4821} and {9034}.",
    ],
    "line": [
        "Password: {Summer 2024!}",
        "User: kim\r\nPassword: {Summer 2024!}\r\nRoom 12",
        "Password: {blue moon 42}",
        "My password is {Summer 2024}.",
        "Password: {hunter2} (since 2024)",
        "Password: {hunter2} thanks!",
        "Password: {hunter2} User: kim2",
        "password: {hunter2} # 2024",
        "PASSWORD={hunter2} run2",
    ],
    "card": ["Pay with {4111.1111." + "1111.1111}.", "Amex {3782.822463." + "10005}, thanks"],
    "pin": [
        "My PIN is {4 8 2 1}.",
        "PIN: {48 21}",
        "The verification code is {482 193}, quick",
        "验证码是{4 8 2 1}。",
        "My PIN is {4821} 2 tries left",
    ],
}
HARMLESS = {
    "table": [
        HEAD + "| mail | sent by SMS | x1y2z3 |\n| bank | N/A | |\n| shop | ******** | |\n| app | ✅ | |",
        HEAD + "| mail | 12+ characters | |\n| bank | yes | |\n| shop | - | |",
        "| Password | Notes |\n|---|---|",
        "| Site | Password manager |\n|---|---|\n| mail | Bitwarden |",
        "| password | varchar(255) |\n| password | required |\n| password | secretbox | The user's own |",
        "| Forgot password | /auth/reset |\n| Changed password | 2024-05-01 |",
        "| Suite | Pass | Fail |\n|-|-|-|\n| unit | 1200 | 3 |",
        "| Pin | Use |\n|-|-|\n| 13 | LED |",
        "cat password | base64",
    ],
    "script": [
        "Я забыл password вчера.",
        "The password is sent by SMS, сказал он.",
        "The key is терпение.",
        "password is incorrect怎么办",
    ],
    "code": [
        "The password is getpass().",
        "The password is argv[1].",
        "My password is os.environ['PW'].",
        "password = decrypt(blob).strip()",
    ],
    "list": [
        "My passwords are long and random.",
        "Passwords are hashed and salted.",
        "My passwords are in 1Password and Bitwarden.",
        "The passwords are 12-16 characters.",
        "Passwords are AES-256 encrypted.",
        "Passwords are liabilities and nuisances.",
        "My passwords are toast and people know them.",
    ],
    "line": ["The password is sent by SMS.", "Password: changed 2024", "Password: see page 12"],
    "card": ["Build 4111.1111.1111.1112 is out.", "Points 4111.1111 1111.1111"],
    "pin": ["Connect pin 1 2 3 4 to ground.", "The PIN is 4 or 6 digits.", "The PIN is 10 12 digits long."],
}


def cases(by_form):
    return [pytest.param(text, id=f"{form}{at}") for form, texts in by_form.items() for at, text in enumerate(texts)]


@pytest.mark.parametrize("marked", cases(SECRETS))
def test_the_secret_goes_and_the_rest_stays(marked):
    redacted = redact(re.sub("[{}]", "", marked))
    assert redacted == re.sub("{.*?}", "[redacted]", marked)
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", cases(HARMLESS))
def test_a_look_alike_stays_whole(text):
    assert redact(text) == text
