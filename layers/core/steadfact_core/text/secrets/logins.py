"""Passwords that are known by their place: after a user's name, or among the arguments of a command."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span
from steadfact_core.text.secrets.passwords import is_placeholder, is_unusual, without_punctuation

_PAIR = re.compile(
    r"(?:\b(?:log-?[io]ns?|(?:log|sign)(?:ged|ed)? ?in|cred(?:ential)?s|user(?:name)? ?(?:/|and|&) ?pass(?:word)?"
    r"|zugang(?:sdaten)?|anmeldedaten|logindaten|credenciales|acceso|identifiants|credenciais|acesso|credenziali"
    r"|accesso)\b"
    r"|[账帐]号(?:和|与|/)?密码|用户名(?:和|与|/)?密码|登录信息|ログイン(?:情報)?|로그인(?: 정보)?|계정)"
    r"(?:[^\n.。?？/]{0,40}?(?: (?:is|are|was|with|as|ist|sind|mit|es|son|con|est|sont|avec|é|são|com|è|sono)"
    r"|[:=：是为は는은]))?"
    r":? {0,3}(?<![A-Za-z0-9])(?P<user>[A-Za-z0-9][\w.@+-]{1,60}+)"
    r"(?P<between> ?[/|／] ?|:|,? (?:and|und|y|et|e) )(?P<password>[!-~À-ſ£€§]{2,100}+)",
    re.IGNORECASE | re.ASCII,
)
_PAIR_HINTS = (
    "log",
    "sign",
    "cred",
    "user",
    "zugang",
    "anmelde",
    "acceso",
    "acesso",
    "accesso",
    "identifiants",
    *"码录ロ로계",
)
_USUAL_USERS = frozenset({"admin", "administrator", "root", "guest", "test", "demo", "postgres", "pi", "sa", "ubuntu"})
_NO_PASSWORD = re.compile(
    r"/|.*/.*/|[\w.+-]+@[\w-]+\.\w|[\w-]+\.[a-z]{2,4}\Z|[\d:./-]{1,5}(?:[ap]m)?\Z|(?i:oauth2|auth0|[2m]fa|\w*365)\Z"
)
_STRONG = re.compile(r"\d|[!@#$%^&*+]\w")

_ARGUMENT = (
    r"""(?:\\?"(?P<a>[^"\n]{1,200}?)\\?"|'(?P<b>[^'\n]{1,200})'"""
    r"""|(?P<c>(?![-<])(?:(?![`"';|\\])[!-~À-ſ£€§]){1,200}+))"""
)
_OTHERS = r"(?: +[^\s;|&]{1,200}+){0,16}? +"
_BEFORE_A_PASSWORD = [
    rf"\b(?:mysql\w*|mariadb[\w-]*|7za?|unrar|rar){_OTHERS}-p",
    rf"\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|cf"
    rf"|helm registry) login){_OTHERS}-p *",
    rf"\b(?:sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub){_OTHERS}-P *",
    rf"\bredis-cli{_OTHERS}-a +",
    rf"\bldap(?:search|add|modify|delete|whoami){_OTHERS}-w +",
    rf"""\b(?:curl|https?|xh){_OTHERS}(?:-[uUa] *|--(?:user|proxy-user|auth)[ =])["']?[^\s:]{{1,100}}+:""",
    rf"""\b(?:smbclient|rpcclient){_OTHERS}-U *["']?[^\s%]{{1,100}}+%""",
    r"\bhtpasswd +-\w*b\w* +\S+ +\S+ +",
    r"\bsqlplus +\w+/",
    r"(?<=\S )--?(?:[a-z]+-)?(?:password|passwd|passphrase|pass|storepass|requirepass) +"
    r"(?!(?:flag|option|argument|is|to|and|or|in|on)\b)",
    r"\s-pass(?:in|out)? +pass:",
    r"""(?i:\bdefine\( ?["']\w{0,40}(?:password|secret)["'], ?|password" value=)(?=["'])""",
    r"(?i:\bidentified (?:with \w+ )?by) +(?=\\?[\"'])",
    r"""\becho +(?=["']?[^\s|]{1,200}+ *\| *(?:sudo -S|(?:docker|podman) login))""",
    r"\b\w{1,40}:(?=[^\s@]{1,100}@tcp\()",
    r"(?<![!-~])(?:admin|root):(?=[^\s:/@]{0,40}?[A-Za-z])(?=[^\s:/@]{0,40}?\d)(?=[^\s:/@]{6,60}+(?:\s|\Z))",
]
_COMMAND = re.compile(f"(?:{'|'.join(_BEFORE_A_PASSWORD)}){_ARGUMENT}")
_COMMAND_HINT = re.compile(r" -|sqlplus|@tcp|admin:|root:|(?i:identified |define\(| value=)| login")


def logins(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for pair in _PAIR.finditer(text) if any(hint in lowered for hint in _PAIR_HINTS) else ():
        password = without_punctuation(pair["password"])
        is_usual = pair["user"].lower() in _USUAL_USERS and "/" in pair["between"] and not is_placeholder(password)
        if not _NO_PASSWORD.match(password) and (is_usual or (is_unusual(password) and _STRONG.search(password))):
            yield pair.start("password"), pair.start("password") + len(password)
    for command in _COMMAND.finditer(text) if _COMMAND_HINT.search(text) else ():
        start, end = command.span(command.lastgroup or 0)
        password = without_punctuation(command["c"].partition("@tcp(")[0]) if command["c"] else text[start:end]
        if password and not is_placeholder(password):
            yield start, start + len(password)
