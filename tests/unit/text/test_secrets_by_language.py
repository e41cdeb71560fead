"""What is between braces must go, and all else must stay. The sentences are model-written."""

import json
import re

import pytest

from steadfact_core.text.json_secrets import redact_json
from steadfact_core.text.secrets import redact

SECRETS = """
The login is admin / {Fake!Heron42}
Credentials: bob:{Fake77Otter}
The router login is admin/{admin}.
Log in with kim@example.org and {Fake77Otter}.
My username and password are bob and {Fake77Otter}.
Connect with mysql -u root -p{Fake77Otter}
Run `mysqldump -h db -p'{two words}' shop`.
sshpass -p {swordfish} ssh kim@host
curl -u kim:{swordfish} https://example.org
redis-cli -h cache -a {swordfish} ping
docker login -u kim -p {swordfish} registry.example.org
tool --password {swordfish} --verbose
CREATE USER kim IDENTIFIED BY '{swordfish}';
ALTER ROLE kim WITH PASSWORD '{swordfish}';
echo {swordfish} | sudo -S reboot
root:{swordfish}@tcp(db:3306)/shop
<password>{swordfish}</password>
My seed phrase is {apple river stone cloud maple tiger lemon piano ocean candle forest window}.
My social security number is {078-05-1120}.
Use admin:{Wren#2291} to get into the NAS.
The code for the safe is {448812}.
ftp://bob:{Wr/en}@host
I set the password as {Wren2291}
My password is {swordfish} for every site.
Mein neues Passwort: {Zaunkönig}
Mon code PIN est le {4821}.
SSN: {078051120}
It's {078-05-1120}, for the form.
My national insurance number is {QQ 12 34 56 C}.
Mein Passwort ist {Falsch!Reiher42}
Das WLAN-Passwort lautet {Sonnenschein}.
Mein Kennwort für das Büro ist jetzt {Grün77}, danke.
Ich habe mein Passwort auf {Reiher42} geändert.
Meine Geheimzahl ist {4821}.
Die Zugangsdaten sind anna / {Reiher42}.
Mein Passwort ist „{offenes Tor}“.
Meine Sozialversicherungsnummer ist {65 170839 J003}.
Mi contraseña es {Garza!42}.
La contraseña del wifi es {mariposa} y vivo en Lugo.
Mi clave es {girasol}.
Cambié mi contraseña a {Garza42}.
Mi PIN es {4821}.
Mi DNI es {12345678Z}.
Mon mot de passe est {Héron!42}.
Mon mot de passe, c'est {tournesol}.
Le mot de passe du wifi est « {sésame ouvre-toi} ».
Mot de passe : {Heron42}
Mon code secret est {4821}.
Mon numéro de sécurité sociale est le {1 84 12 76 451 089 46}.
Minha senha é {Garça!42}.
A senha do meu e-mail é {girassol}.
Mudei a senha para {Garca42}.
Meu CPF é {123.456.789-09}.
La mia password è {Airone!42}.
La password del wifi è {girasole}.
Il mio PIN è {4821}.
Il mio codice fiscale è {RSSMRA85T10A562S}.
我的邮箱密码是{芝麻开门}。
wifi密码：{天王盖地虎}，别外传。
密码是{我爱你1314}
我把密码改成了{恭喜发财}。
账号密码是 {admin/Fake77Otter}
登录信息：admin / {Fake77Otter}
我的身份证号是{11010519491231002X}。
私のパスワードは{Sagi!42}です。
パスワードは{ひらけごま}です。
パスワードは「{開けゴマ}」です。
Wi-Fiのパスワードは{sakura}だよ。
パスワードを{Sagi42}に変更しました。
暗証番号は{４８２１}です。
マイナンバーは{1234 5678 9012}です。
제 비밀번호는 {Baekro!42}입니다.
비밀번호는 {열려라참깨}입니다.
와이파이 비번은 {sunflower}야.
비밀번호를 {Baekro42}로 바꿨어요.
인증번호는 {482193}입니다.
제 주민등록번호는 {900101-1234567}입니다.
"""
HARMLESS = """
The password is sent by SMS.
The password is changed every month.
The password is written on the router.
My password is terrible, I know.
The password is eight characters long.
The password is 8-12 characters.
A good password is length plus randomness.
My password is 100% safe.
The login is slow / broken.
Login is Google/Apple only.
Log in between 9:00 and 17:30.
The login page is at https://example.org/login2.
You can sign in with Okta and Auth0.
Run mysql -u root -p and type it in.
mysql -h db -P3306 -u root
mkdir -p build && ssh -p 2222 host
docker run -p 8080:80 mongo
Use the --password flag, or mysql -p$DB_PASSWORD.
I logged in and checked savings/401k.
password = forms.CharField(label="Password")
login(username=username, password=password)
kwargs['passwd'] = settings['PASSWORD']
First pass: Identify the values.
Changing the password is overkill.
Password: forgot it again
chown root:www-data /srv
Mein Passwort ist mir entfallen.
Das Passwort ist Teil der Mail.
Le mot de passe est mis à jour.
密码是每月更换一次。
忘记密码是常事。
Order 123-45-6789 has shipped.
My social security starts in 2031 and pays 24000 a year.
The social security office is on 1-800-772-1213.
I lost my social security number on 2025-03-01.
Mein Passwort ist zu kurz.
Das Passwort ist abgelaufen.
Das Passwort wird per SMS geschickt.
Mein Passwort ist ungültig und liegt im Tresor.
Ein Passwort ist Pflicht.
Der Schlüssel ist unter der Matte.
Mi contraseña es muy débil.
La contraseña es enviada por SMS.
La contraseña es inválida.
La clave es la constancia.
La clave es practicar.
Olvidé mi contraseña en 2024.
Mon mot de passe est expiré.
Le mot de passe est envoyé par SMS.
Mon mot de passe est dans mon carnet.
La clé est sous le paillasson.
Minha senha é fraca.
A senha é enviada por SMS.
A senha é obrigatória.
La password è scaduta.
La password è inviata via SMS.
La mia password è troppo corta.
密码是通过短信发送的。
我的密码是我的生日。
密码是必填项。
密码为空。
密码为什么不对？
密码是多少来着
密码是16位。
我的身份证丢了，2024年补办的。
パスワードはSMSで送られます。
パスワードは秘密です。
パスワードは忘れました。
パスワードは何ですか？
パスワードは12文字以上です。
パスワードは長いです。
비밀번호는 문자로 전송됩니다.
비밀번호는 비밀입니다.
비밀번호는 제 생일이에요.
비밀번호가 뭐예요?
비밀번호는 12자리입니다.
제 키는 180cm입니다.
"""


@pytest.mark.parametrize("marked", SECRETS.strip().splitlines())
def test_the_secret_goes_and_its_sentence_stays(marked):
    redacted = redact(re.sub("[{}]", "", marked))
    assert redacted == re.sub("{.*?}", "[redacted]", marked)
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", HARMLESS.strip().splitlines())
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "shape",
    [
        lambda secret: {"user": "kim", "password": secret},
        lambda secret: {"db": {"dbPassword": secret, "port": 5432}},
        lambda secret: {"contraseña": secret, "密码": secret, "비밀번호": secret, "pass": secret},
        lambda secret: {"passwords": [secret, secret]},
        lambda secret: {"password": {"old": secret, "type": "string"}},
        lambda secret: {"api_key": secret, "token": secret, "clientSecret": secret},
        lambda secret: {"headers": [["Authorization", secret], ["Accept", "text/html"]]},
        lambda secret: {"env": [{"name": "DB_PASSWORD", "value": secret}, {"name": "HOST", "value": "db1"}]},
        lambda secret: {"selector": "#password", "text": secret},
        lambda secret: {"argv": ["mysql", "-u", "root", f"-p{secret}", "shop"]},
        lambda secret: {"note": f"Mein Passwort ist {secret}"},
        lambda secret: {"arguments": json.dumps({"note": f"é\n😀 password={secret}", "pass": secret}, indent=1)},
        lambda secret: {"result": f"Got {json.dumps(json.dumps({'password': secret, 'n': 1}))}"},
    ],
)
def test_a_secret_goes_from_json_and_its_shape_stays(shape):
    assert redact_json(shape("Fake77Otter99")) == shape("[redacted]")


def test_a_number_that_is_a_secret_leaves_valid_json():
    given = {"pin": 4821, "ssn": "078051120", "count": 4821}
    wanted = {"pin": "[redacted]", "ssn": "[redacted]", "count": 4821}
    assert redact_json(given) == json.loads(redact_json(json.dumps(given))) == wanted


def test_fields_that_only_sound_secret_stay():
    fields = {
        "has_password": True,
        "password_hint": "my first pet",
        "max_tokens": 4096,
        "cache_key": "user-12345-profile",
        "next_page_token": "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA",
        "key": "report_channel",
        "pin": "top",
        "boarding_pass": "14A",
        "tests": {"pass": 12, "fail": 0},
        "pwd": "/home/kim/src",
        "secret": "butter",
        "password": "${DB_PASSWORD}",
    }
    assert redact_json(fields) == fields


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Мой пароль — Fake77Otter", "Fake77Otter"),
        ("Пароль: Fake77Otter", "Fake77Otter"),
        ("Mijn wachtwoord is Fake77Otter.", "Fake77Otter"),
        ("Moje hasło to Fake77Otter.", "Fake77Otter"),
        ("Mitt lösenord är Fake77Otter", "Fake77Otter"),
        ("Şifrem Fake77Otter", "Fake77Otter"),
        ("मेरा पासवर्ड Fake77Otter है", "Fake77Otter"),
        ("كلمة المرور هي Fake77Otter", "Fake77Otter"),
        ("Password: fake(otter)", "fake(otter)"),
        ("My PIN is 48 215 9.", "48 215 9"),
    ],
)
def test_further_labels_and_shapes(text, secret):
    assert redact(text) == text.replace(secret, "[redacted]")


@pytest.mark.parametrize(
    "text", ["Я забыл пароль от почты.", "Mijn wachtwoord is verlopen.", "Hasło to podstawa.", "Şifremi unuttum."]
)
def test_talk_of_a_password_in_a_further_language_stays(text):
    assert redact(text) == text
