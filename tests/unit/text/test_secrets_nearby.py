"""Secrets that stand near their label, in words that no rule foresees."""

import pytest

from steadfact_core.text.secrets import redact


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("They made me pick a new password, and after some swearing I went with NotReal$Teapot4", "NotReal$Teapot4"),
        ("Tried Fibber!2020 and it worked, so that's the eBay password", "Fibber!2020"),
        ("Gran's email password (she keeps losing it) is Begonia1900x.", "Begonia1900x"),
        ("报销系统老让我改密码，这次我设的是Baoxiao@Fake3", "Baoxiao@Fake3"),
        ("家里wifi密码jiamima8800", "jiamima8800"),
        ("changed my pin from my birthday to 6006", "6006"),
        ("garage keypad 55019", "55019"),
        ("just got the 2fa code, 808 101, where do I put it", "808 101"),
        ("909808，这是医保卡的密码", "909808"),
        ("define('DB_PASSWORD', 'wp%Unreal%64');", "wp%Unreal%64"),
    ],
)
def test_it_goes(text, secret):
    assert redact(text) == text.replace(secret, "[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password for kim77@example.org on Windows11.",
        "The password reset in app_v2_final fails with 0x80070005, see notes2024.txt",
        "password = self.cleaned_data.get('password2')",
        "I haven't changed my PIN since 2019, on the card ending in 4821.",
        "The padlock cost $1200.",
        "Reset my password.\nMy booking is Lisbon4471x.",
        "Pin the 4500 figure to the top.",
    ],
)
def test_other_words_near_a_label_stay(text):
    assert redact(text) == text
