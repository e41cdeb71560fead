"""Secrets that have no shape of their own, and are known by what the text calls them."""

import re
from collections.abc import Iterator

from steadfact_core.spans import Span
from steadfact_core.text.secrets.plain_words import plain_password

_LABEL = re.compile(
    r"(?P<password>pas{1,3}(?:w[o0]?r?d|wrod|ord)|pass(?:phrase|code)|pass?wort"
    r"|(?<![a-z])(?:pwd?|ps[wk]|p/w|(?<!ing[ _-])pass(?=\W{0,2}[:=]|\Z)|(?<=[,/] )pass(?= [a-z]+\d)|mdp|senha)"
    r"|(?:seed|recovery) (?:phrase|words)|(?:secret|security) answer|memorable word|密保答案|账密|密码短语"
    r"|kennwort|contrase[nñÑ]a|mot de passe?|phrase secr[eè]te|palavra[- ]passe"
    r"|parola d['’]ordine"
    # In further languages the label takes in its own "is".
    r"|wachtwoord(?: is)?|(?:l[oö]senord(?:et)?|adgangskode|passord(?:et)?)(?: [eä]r)?|has[łl]o(?: to)?|heslo(?: je)?"
    r"|salasana(?:ni)?(?: on)?|jelsz(?:ó|avam)|[şŞs]ifrem?|kata sandi(?: saya)?(?: adalah)?"
    r"|mật khẩu(?: của tôi)?(?: là)?|[пП]ароль|पासवर्ड"
    r"|كلمة (?:المرور|السر)(?: هي)?|הסיסמה(?: שלי)?(?: היא)?|รหัสผ่าน(?:คือ)?"
    r"|密码|密碼|口令|助记词|パスワード|パスコード|パスフレーズ|合言葉|비밀 ?번호|패스워드|비번|암호)(?![a-z])"
    r"|(?P<pin>(?<![a-z])(?:pin|cv[vc]2?|otp|puk)(?:[ -]?(?:code|number|nummer|码|コード|番号|번호))?"
    r"|(?:security|door|gate|alarm|access|unlock|verification|recovery|2fa|safe|lock|garage|lockbox)"
    r" (?:code|combination)"
    r"|(?:code|combination)(?= (?:for|to) (?:the|my|our) (?:\w+ )?"
    r"(?:safe|door|gate|alarm|lock\w*|garage|padlock|phone|tablet|building)\b)"
    r"|unlocks?(?: (?:it|(?:my|the|our) \w+))? with(?= \d{4,8}(?![\d,.]* ?\w))"
    r"|geheim(?:zahl|nummer)|(?:zugangs|sicherheits|t[uü]r|alarm|best[aä]tigungs)code|digicode"
    r"|code (?:secret|confidentiel|d['’]acc[eè]s|de (?:s[eé]curit[eé]|v[eé]rification|la porte|(?:ma|la) carte))"
    r"|c[oó]digo (?:secreto|d[eao] (?:seguridad|seguran[cç]a|acc?ess?o|verifica(?:ci[oó]n|ção)"
    r"|(?:la )?(?:puerta|porta|alarm[ae])))"
    r"|codice (?:segreto|d(?:i |['’])(?:sicurezza|accesso|verifica|sblocco))"
    r"|验证码|驗證碼|安全码|暗証番号|認証コード|セキュリティコード|인증 ?번호|보안 ?코드|핀 ?번호)(?![a-z])"
    r"|(?P<vague>(?<![a-z])clave)(?![a-z])"
    r"|(?P<key>key|token|secret|credentials?|schl[uü]ssel|(?<![a-z])(?:cl[eé]|chave|chiave|jeton)"
    r"|密钥|秘钥|令牌|キー|トークン|シークレット|키|토큰)(?![a-z])",
    re.ASCII | re.IGNORECASE,
)
_HINTS = (
    *("pas", "unlock", "pw", "pin", "cv", "otp", "puk", "cod", "cód", "key", "token", "secret", "credential"),
    *("phrase", "comb", "psw", "psk", "p/w", "seed w", "recovery w", "answer", "memorable", "密", "parola"),
    *("kennwort", "geheim", "ssel", "contrase", "clave", "mdp", "clé", "cle", "jeton", "senha", "chave", "chiave"),
    *("wachtwoord", "senord", "adgangskode", "hasł", "hasl", "heslo", "salasana", "jelsz", "ifre", "sandi", "khẩu"),
    *("пароль", "पासवर्ड", "كلمة", "סיסמה", "รหัส"),
    *"码碼令钥词ーズ葉号ト번호드키큰",
)
_OF = (
    r"for|to|of|on|at|in|i use|für|fürs|vom?|von|zu[mr]?|des|der|meine[sr]|bei|del?|para|d[aou]s?|pour|sur|per|di"
    r"|dell[ao]|(?:dell|d)['’]\w+|actual|actuel|atual|attuale|nuev[ao]|nova|wi-?fi|admin|root|gmail|e-?mail"
)
_IS = (
    r"(?P<en> is| was|(?<=word)['’]s|['’]s(?! [a-z]+(?:,| is | was ))| will be|:)"
    r"|(?P<de> ist| lautet| war| heißt)|(?P<es> es| era| será| sigue siendo)"
    r"|(?P<fr>,? c['’]est| est| était| sera| :)|(?P<pt> é| vai ser)|(?P<it> è| e['’]| sarà)"
)
_ADVERB = (
    r"now|still|just|actually|currently|always|(?:set|changed|reset) to|jetzt|nun|noch|immer|übrigens|aktuell|ahora"
    r"|le(?= \d)|maintenant|désormais|toujours|agora|ainda|ora|adesso|ancora"
)
_LINK = re.compile(
    r"""(?P<assigned>(?:\\{0,3}["']|\*{0,2}) {0,8}(?:=>|:=|[=:：])\**\s{0,8})"""
    rf"|(?P<stated>(?:(?: (?:{_OF})(?: [^\s,;.?]{{1,40}}(?:\.\w+)*){{0,6}}?)?(?: (?:agora|ahora))?"
    rf"(?:{_IS})(?!\w)(?: (?:{_ADVERB})\b)*+"
    r"| (?:has been |got )?(?:changed|reset|set) to\b) ?[:：]?\s{0,8}"
    r"|(?P<zh> ?(?:已经?|现在|就|还|都|也|刚)*+(?:(?:我?(?:设置?|用)的)?是|[为為]|(?:修?改|换|设置?|重置"
    r"|更新)[成为]了?))[:：]? ?"
    r"|(?P<ja> ?(?:は|って))[、:：]? ?"
    r"|(?P<ko> ?[는은가이](?= )):? )"
    r"|(?P<changed> (?:(?:for|on) (?:\S{1,40} ){1,4}?)?(?:from (?P<old>\S{4,100}) )?to )"
    rf"|(?P<turned>(?: (?:{_OF})(?: \S{{1,40}}){{0,3}}?)? (?:as|auf|zu|in|a|por|en|pour|para|con) |を ?|[를을] )"
    r"|(?: [-–—] |>| ?)",
    re.IGNORECASE,
)
# "The password that they gave me was …": from so far off, only a word that is surely no other is taken.
_FAR_LINK = re.compile(
    r"(?:,? (?:that|which|they|s?he|i|we|you|for|to|on|in)\b(?:(?! (?:and|but|so|because|is|was) )[^.?!\n]){1,70}"
    r" (?:is|was):? |\w{1,12}，[还就]是 ?)(?=\S{6})(?=\S*[a-z])(?=\S*\d)",
    re.IGNORECASE,
)
_LANGUAGES = ("en", "de", "es", "fr", "pt", "it", "zh", "ja", "ko")
_CHANGE = re.compile(r"\b(?:chang|set|reset|updat)", re.IGNORECASE)
_TURN = re.compile(
    r"\bset\b|ändert|änder[ne]|gesetzt|cambi|chang[eé]|\bmud[eoa]|\balter[eoa]|troqu|変[え更]|設定|にし|바[꿨꾸꿔]|변경|설정",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"""\\"(?P<a>[^"\n\0]{1,200}?)\\"|"(?P<b>[^"\n\0]{1,200})"|'(?P<c>[^'\n\0]{1,200})'|`(?P<d>[^`\n\0]{1,200})`"""
    r"""|[“‘「『„«] ?(?P<e>[^”’」』“»\n\0]{1,200}?) ?[”’」』“»]"""
)
# Greek, Cyrillic, Hebrew, Arabic, those of India and more. In Chinese, Japanese and Korean no space ends a password.
_ALPHABETS = r"\u0180-\u02af\u0370-\u10ff\u1200-\u1fff"
_ACCENTS = r"\u0300-\u036f"
_NO_END = r"""(?![;&]\w{2,20}(?: \w{2,10})?=|</|\\?["'][,}\]])"""
_WORD = re.compile(rf"(?:{_NO_END}[!-~À-ſ£€§])++|[０-９Ａ-Ｚａ-ｚ]{{4,}}+|[零〇一二三四五六七八九]{{4,}}+")
_PASSWORD_WORD = re.compile(rf"(?:{_NO_END}[!-~À-ſ£€§№{_ALPHABETS}{_ACCENTS}])++|{_WORD.pattern}")
# Groups of one size, or any that end the sentence: the "2" of "4821 2 tries left" is no part of the PIN.
_SPACED_DIGITS = re.compile(
    r"\d{1,6}(?: \d{1,6}){1,5}#?(?=[.!]?(?:\n|\Z)|[.!] )"
    r"|(?:\d(?: \d){2,11}|\d\d(?: \d\d){1,5}|\d{3}(?: \d{3}){1,3}|\d{4}(?: \d{4}){1,2})(?![\dA-Za-z]|[/:.-]\d)#?"
)
# Words that no sentence would end in: each has a capital, a digit, a sign or the letters of another alphabet.
_REST_OF_LINE = re.compile(
    rf"(?: (?=[A-ZÀ-Þ{_ALPHABETS}]|[!@$%&*]*[a-zß-ſ]{{0,40}}(?:\d|[!@#$%&*]\w))(?!#)"
    rf"[0-9A-Za-zÀ-ſ{_ALPHABETS}!?@#$%^&*+_£€§-]{{1,40}}+){{1,3}}(?=\.? ?\r?$)",
    re.MULTILINE,
)
# No program goes straight on after a closing bracket, as "pass(word)1" does.
_NO_CALL = r"[^\s)\]]{0,60}+[)\]]{1,3}[\w!@#$%]"
_BRACKETED = re.compile(r"[a-z]{1,40}[(\[]\w(?:[!-~]{0,100}(?<![.,;:?\"']))")
_MINE = re.compile(r"\b(?:my|our)(?: [\w-]+)? \Z", re.IGNORECASE)
_NAMED_AFTER = re.compile(
    r"""(?:["“](?P<quoted>[^"“”\n]{4,100})["”](?= as )|(?<![!-~À-ſ£€§])(?P<word>[!-~À-ſ£€§]{4,100}))"""
    r" ?(?:(?:(?:is|as) (?:my|the|our)|(?:ist|als) (?:mein|das|unser)|es (?:mi|la)"
    r"|est (?:mon|le)|é a?(?: ?minha)?|è la(?: mia)?)(?: [\w-]{1,20}){0,2} |是我的\w{0,6}|が(?:私の)?|[이가] (?:제"
    r"|내) )\Z"
)
_NOT_A_VALUE = re.compile(
    r"\[redacted\]|[*x.•]+\Z|\$\{|\$\(|\$[A-Z_]+\Z|%\(?\w+\)?s?%?\Z|<.*>|\{\{|\" ?\+|\{\w*\}|https?:|~?/[a-z]+/"
    rf"|os\.|process\.env|[a-z_.]+[(\[](?!{_NO_CALL})"
    r"|(?:self|this|args|config|settings|req|request|user|form)\.[a-z_.A-Z]+\Z|\d+%\Z|[a-z]{1,2}(?:\.[a-z]{1,2})+\Z"
    r"|(?i:none|null|true|false|str|string|required"
    r"|1password|lastpass|keepass(?:xc)?|icloud|bcrypt|argon2\w*|sha-?\d+|md5"
    r"|\d+-(?:char|digit|bit|stellig)[a-z]*|\w+-(?:protected|based|only))\Z"
)
_A_LENGTH_OR_YEAR = re.compile(
    r"\d{1,3}(?:[-~〜]\d{1,3}|\+)? ?(?:char|digit|letter|bit|day|Zeichen|cara[ct]t|位|个|文字|桁|자|日|天|일)"
    r"|\d{4}[年년]|(?<= in )(?:19|20)\d\d\b"
)
_UNUSUAL = re.compile(rf"[^A-Za-zÀ-ſ{_ACCENTS}'’-]|[a-z][A-Z]")
_KEY_VALUE = re.compile(r"(?=.{12})(?=.*\d)(?=.*[A-Za-z])|(?=.*[A-Za-z]{20})")
_NAMES_A_CREDENTIAL = re.compile(
    r"(?:api|access|account|auth|secret|client|private|license|app|bot|refresh|session)[ _-]?\Z|_\Z", re.IGNORECASE
)
_NAMES_NO_CREDENTIAL = re.compile(
    r"(?:sort|partition|primary|foreign|cache|idempotency|object|s3|project|issue|public|page|next|continuation|row"
    r"|routing|dedupe?|thread|file|group|unique|lookup)[ _-]?\Z",
    re.IGNORECASE,
)
_RANDOM_RUN = re.compile(r"(?=[A-Za-z0-9]{0,15}\d)(?=\d{0,15}[A-Za-z])[A-Za-z0-9]{16}")
_SOMEONES = re.compile(r"\b(?:mi|tu|su|nuestra|nueva) \Z", re.IGNORECASE)
_ANY_PASSWORD = re.compile(
    r"\b(?:an?|any|every|each|no|which|what|whose|best|good|strong|weak|eine?|jedes|kein|welches|una?|uma|cada|chaque"
    r"|ogni|quel|qué|qual)(?: \w+)? \Z|ing (?:the|my|your|our) \Z|(?:忘记|修改|更改|记住|重置|输入|共享|保存)\Z",
    re.IGNORECASE,
)
_ALONE_ON_ITS_LINE = re.compile(r"(?:\S{1,200}|[a-z ]{1,200}) *$", re.MULTILINE)
_EXPRESSION = re.compile(
    rf"(?:\w{{1,40}}\.)*[A-Za-z_]{{1,60}}\((?![^\s)\"']{{0,200}}\d|{_NO_CALL})|self\b"
    r"|[A-Za-z_]{0,20}[Pp]ass(?:word|wd)(?:[,;)}]|(?<=_password)|(?<=_passwd))"
)
_ENDS_IN_A_CLOSING_TAG = re.compile(r"[^<>\s][^<>\n]{0,200}+</")
_SECRET_FIELD = re.compile(r"(?:authorization|cookie|(?:client|api|app|jwt|webhook)[ _-]?secret)\Z", re.IGNORECASE)


def labels(text: str) -> Iterator[re.Match[str]]:
    """The words that name a secret, each in the group `password`, `pin`, `vague` or `key`."""
    lowered = text.lower()
    return _LABEL.finditer(text if any(hint in lowered for hint in _HINTS) else "")


def stated_passwords(text: str) -> Iterator[Span]:
    done = 0
    for label in labels(text):
        if label.start() >= done:
            for secret in list(_secrets_named_by(label)) or _far_value(label):
                done = secret[1]
                yield secret


def is_secret_field(name: str, value: str) -> bool:
    """Whether a field's name says that all of its value is a secret."""
    if not name or len(value) < 3 or _NOT_A_VALUE.match(value):
        return False
    name = re.sub(r"(?<!s)s?\W*\Z", "", name[-40:])
    if _SECRET_FIELD.search(name):
        return is_unusual(value)
    label = next((each for each in _LABEL.finditer(name) if each.end() == len(name)), None)
    if label and label[0].lower() == "pass":  # as often a test's, or a ticket
        return len(value) >= 4 and bool(is_unusual(value) or plain_password(value, 0, None))
    return bool(label and (label["password"] or _fits(label, value, is_assigned=True)))


def ends_in_a_label(name: str) -> bool:
    """Whether it names a password or a PIN. "Pass" alone is as often a test's."""
    labels = (each for each in _LABEL.finditer(name) if each.end() == len(name))
    return any((each["password"] or each["pin"]) and each[0].lower() != "pass" for each in labels)


def is_unusual(word: str) -> bool:
    """Whether it has a digit, a sign or a capital that an ordinary word would not have."""
    return len(word) >= 3 and bool(_UNUSUAL.search(word.rstrip("!"))) and not is_placeholder(word)


def is_placeholder(word: str) -> bool:
    return bool(_NOT_A_VALUE.match(word))


def is_length_or_year(text: str, start: int) -> bool:
    return bool(_A_LENGTH_OR_YEAR.match(text, start))


def without_punctuation(word: str) -> str:
    """A closing "!" stays, as it is more often part of a password than of the sentence."""
    return word.rstrip(".,;:?)\"'،؟।")


def _secrets_named_by(label: re.Match[str]) -> Iterator[Span]:
    text = label.string
    if not label["key"]:
        before = _NAMED_AFTER.search(text, max(0, label.start() - 150), label.start())
        if before and before["quoted"] and label["password"] and not is_placeholder(before["quoted"]):
            yield before.span("quoted")
        elif before and before["word"] and _fits(label, before["word"]) and _is_unmistakable(label, before["word"]):
            yield before.span("word")
    link = _LINK.match(text, label.end())
    if not link or (link["changed"] and not _CHANGE.search(text, max(0, label.start() - 40), label.start())):
        return
    if link["turned"] and not _TURN.search(text, max(0, label.start() - 40), link.end() + 60):
        return
    if link["old"] and _fits(label, link["old"]):
        yield link.span("old")
    if value := _spaced_pin(label, link) or _bracketed(label, link) or _value(label, link):
        yield _with_rest_of_line(label, link, value)


def _spaced_pin(label: re.Match[str], link: re.Match[str]) -> Span | None:
    digits = _SPACED_DIGITS.match(label.string, link.end()) if label["pin"] else None
    if not digits or is_length_or_year(label.string, label.string.rindex(" ", 0, digits.end()) + 1):
        return None
    return digits.span() if _is_announced(label, link) or _is_unmistakable(label, digits[0]) else None


def _bracketed(label: re.Match[str], link: re.Match[str]) -> Span | None:
    """Unlike "the password is argv[1]", "my password is tiger[1]" does not speak of a program."""
    is_mine = label["password"] and (link["stated"] or link["changed"]) and _precedes(_MINE, label)
    is_on_a_form = label[0] == "Password" and link[0] == ": "
    word = _BRACKETED.match(label.string, link.end()) if is_mine or is_on_a_form else None
    return word.span() if word and is_placeholder(word[0]) else None


def _with_rest_of_line(label: re.Match[str], link: re.Match[str], value: Span) -> Span:
    """As in "Password: Summer 2024!". After "=", what follows a space is the rest of a command."""
    is_given = label["password"] and _is_announced(label, link) and "=" not in link[0]
    rest = _REST_OF_LINE.match(label.string, value[1]) if is_given else None
    return (value[0], rest.end()) if rest else value


def _far_value(label: re.Match[str]) -> Iterator[Span]:
    link = _FAR_LINK.match(label.string, label.end()) if label["password"] else None
    word = _WORD.match(label.string, link.end(), link.end() + 200) if link else None
    if word and is_unusual(value := without_punctuation(word[0])):
        yield word.start(), word.start() + len(value)


def _value(label: re.Match[str], link: re.Match[str]) -> Span | None:
    text, start = label.string, link.end()
    if (link[0] == ">" and not _is_tag(label, link)) or (not link[0] and label[0].isascii()):
        return None
    if quoted := _QUOTED.match(text, start):
        return _quoted_value(label, link, quoted)
    if _A_LENGTH_OR_YEAR.match(text, start) or _is_code(label, link):
        return None
    # A look at the head is enough to decide, and keeps a text of nothing but labels linear.
    word = _PASSWORD_WORD if label["password"] else _WORD
    head = word.match(text, start, start + 200)
    value = without_punctuation(head[0]) if head else ""
    is_fit = _fits(label, value, is_assigned=bool(link["assigned"]))
    if is_fit and (_is_announced(label, link) or _is_unmistakable(label, value)):
        return start, start + len(without_punctuation(whole[0] if (whole := word.match(text, start)) else value))
    if is_placeholder(value) or not _takes_any_word(label, link):
        return None
    if value[:1].isalpha() and ("=" in link[0] or _is_tag(label, link)):
        return start, start + len(value)
    language = next((each for each in _LANGUAGES if link[each]), None)
    return None if label[0].lower() == "pass" else plain_password(text, start, language)


def _quoted_value(label: re.Match[str], link: re.Match[str], quoted: re.Match[str]) -> Span | None:
    start, end = quoted.span(quoted.lastgroup or 0)
    inner = label.string[start:end]
    is_given = _takes_any_word(label, link) or (label["password"] and (link["turned"] or label[0] == "PASSWORD"))
    is_secret = is_given or _fits(label, inner, is_assigned=bool(link["assigned"]))
    return (start, end) if is_secret and not is_placeholder(inner) else None


def _is_announced(label: re.Match[str], link: re.Match[str]) -> bool:
    return bool(link["assigned"] or link["stated"] or link["changed"]) or _is_tag(label, link)


def _takes_any_word(label: re.Match[str], link: re.Match[str]) -> bool:
    is_password = label["password"] or (label["vague"] and _precedes(_SOMEONES, label))
    # In Portuguese, "a senha" is the password and not just any.
    is_generic = link["stated"] and not link["pt"] and _precedes(_ANY_PASSWORD, label)
    return bool(is_password and not is_generic) and _is_announced(label, link)


def _is_code(label: re.Match[str], link: re.Match[str]) -> bool:
    """As in `password = new_password`, or `if password:` with the next line of a program."""
    if "\n" in link[0]:
        return not _ALONE_ON_ITS_LINE.match(label.string, link.end())
    return bool(link["assigned"] and _EXPRESSION.match(label.string, link.end()))


def _is_tag(label: re.Match[str], link: re.Match[str]) -> bool:
    """As in <password>swordfish</password>."""
    return link[0] == ">" and bool(_ENDS_IN_A_CLOSING_TAG.match(label.string, link.end()))


def _precedes(words: re.Pattern[str], label: re.Match[str]) -> bool:
    return bool(words.search(label.string, max(0, label.start() - 25), label.start()))


def _fits(label: re.Match[str], value: str, *, is_assigned: bool = False) -> bool:
    """Whether a word is the kind of thing that the label names, rather than the next word of a sentence."""
    if is_placeholder(value):
        return False
    if label["password"]:
        return is_unusual(value)
    if label["vague"]:  # "la clave" is as often the key to a problem
        return is_unusual(value) and len(value) >= 4 and (_precedes(_SOMEONES, label) or any(map(str.isdigit, value)))
    if label["pin"]:
        return bool(re.fullmatch(r"[#*]?(?:\d-?){3,12}[#*!]?", value))
    if _precedes(_NAMES_NO_CREDENTIAL, label):
        return False
    is_credential = is_assigned and label[0].lower() in ("token", "secret") and " " not in value
    if is_credential or label[0] in ("密钥", "秘钥", "令牌") or _precedes(_NAMES_A_CREDENTIAL, label):
        return bool(_KEY_VALUE.match(value))
    return bool(_RANDOM_RUN.search(value))


def _is_unmistakable(label: re.Match[str], value: str) -> bool:
    """With no "is" or "=", as in "password hunter2", only digits tell a value from "password reset/recovery"."""
    if label[0] in ("pin", "Pin"):  # as often a verb, or part of a chip
        return len(value) >= 4 and label.string.endswith(("my ", "My "), 0, label.start())
    return any(map(str.isdigit, value)) or bool(re.search(r"[!@#$%&*]\w", value))
