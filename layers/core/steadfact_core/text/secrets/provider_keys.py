"""Keys and tokens that can be told by their shape."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from steadfact_core.spans import Span

_LONG_WORD = re.compile(r"(?<![A-Za-z0-9_-])[A-Za-z0-9_-]{20,}+")
_DOTTED_WORD = re.compile(r"[A-Za-z0-9_-]++(?:(?:\.|(?<=\d):)[A-Za-z0-9_-]{6,}+)*+")
_KEY_LIKE = re.compile(r"[A-Z]{5}|[A-Z].*\d|\d.*[A-Z]|[a-z]_[A-Za-z0-9]{20}|^(?:xox|gl[a-z]+-)|-us\d")
_LONGEST_PREFIX = 300

# The providers whose rules come from detect-secrets. Only its patterns are used: nothing is verified over a network.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
    "twilio": "TwilioKeyDetector",
}
# What it lacks: most model providers, newer formats, and secrets that are known by what stands before them.
_OTHER_KEY = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        (?:sk-|xai-|pplx-|nvapi-|tvly-|xapp-|xox[a-z]-|GOCSPX-|AIza|ya29\.|hv[sb]\.|dapi|LTAI|AKID|ABSK|dckr_pat_
          |(?:gsk|hf|r8|npm|ntn|pcsk|sbp|sb_secret|whsec|[sr]k_test|github_pat|lin_api|lsv2_[a-z]{2}|do[opr]_v1|shp[a-z]{2})_
        )(?=[\w-]{0,60}?(?:[A-Z0-9]|[a-z]{20}))(?=[\w-]{0,60}?[A-Za-z0-9]{10})[\w-]{16,}+
        |sf_(?=[\w-]{0,42}?[a-z][A-Z])[\w-]{43}(?![\w-])  # our own
        |eyJ[\w-]{8,2000}+\.[\w-]{8,}+(?:\.[\w-]++)*+
    )""",
    re.ASCII | re.VERBOSE,
)
_KEY_IN_CONTEXT = re.compile(
    r"(?:[Bb]earer |(?i:Authorization: (?:Basic|Token) )|hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/"
    r"|[?&](?:sig|X-Amz-Signature)=|(?i:\b(?:j?session_?(?:id)?|phpsessid|sid))=(?=[\w%.-]{16}))"
    r"(?=[\w./+%-]{0,40}?(?:\d|[a-z][A-Z]))([\w~+/%-][\w.~+/%-]{10,}[\w~+/%-]=*)",
    re.ASCII,
)


def provider_keys(text: str) -> Iterator[Span]:
    yield from (key.span(1) for key in _KEY_IN_CONTEXT.finditer(text))
    if not _LONG_WORD.search(text):
        return
    yield from (key.span() for key in _OTHER_KEY.finditer(text))
    for word in _DOTTED_WORD.finditer(text):
        head = word[0][:_LONGEST_PREFIX]
        if _LONG_WORD.search(head) and _KEY_LIKE.search(head) and any(rule.search(head) for rule in _rules()):
            yield word.span()


@cache
def _rules() -> list[re.Pattern[str]]:
    """Loaded on the first word that could be a key, since the import costs more than the rest of a request."""
    detectors = (
        getattr(import_module(f"detect_secrets.plugins.{module}"), name) for module, name in _DETECTORS.items()
    )
    return [rule for detector in detectors for rule in detector.denylist]
