"""Ordinary words are a password ("swordfish", "芝麻开门") unless they describe one ("too short", "sent by SMS")."""

import re
from typing import NamedTuple

from steadfact_core.spans import Span


class _Spaced(NamedTuple):
    """A language that puts spaces between its words."""

    grammar: re.Pattern[str]
    """Words of which no password is made."""
    description: re.Pattern[str]
    """Words that say what a password is like. An ending counts only in a word with no capital."""


def _spaced(grammar: str, description: str) -> _Spaced:
    return _Spaced(*(re.compile("|".join(words.split()), re.IGNORECASE) for words in (grammar, description)))


_SPACED = {
    "en": _spaced(
        r"""a an the my our your his her their its? this that not no never too very so really pretty quite also in on at
        to of for with by from as about what where when how which why is are has i you we (?:some|any|every|no)\w* each
        one more less way only all up out due than again now here there enough being getting last next today yesterday
        always often just like under over behind inside via through into within between either both almost already
        probably kinda sorta super much rather mine yours ours hers theirs it's i'm i'll please see use ask check enter
        click contact \w+(?:al|ab|ite|ar|ur|ic|ul|ous|ed|ct|re|st|mp|nt|ive|et|om|ri)ly \w+n['’]t""",
        r"""[\w-]{2,}[^e]ed [\w-]{3,}(?:ble|ive|ous|ful|less|ory|ical) \w+-(?:sensitive|generated|protected|side)
        (?:miss|work|expir|chang|fail|confus|annoy|embarrass|show|com|go|driv|caus|pend|giv|tak|print|appear|mak)ing
        sent kept written given shown taken held made chosen known seen put left found told built spelt shared stolen
        forgotten broken hidden lost gone reset set stuck temporary necessary
        (?:in|un)?(?:correct|valid|secure|safe|known) wrong right
        (?:weak|strong|long|short|hard|old|new|tough)(?:er|est)? simpler? easy easier complex good better best bad worse
        fine ok(?:ay)? same different similar unique random private secret empty blank important optional public
        personal confidential numeric alphanumeric lowercase uppercase case below above awful rubbish garbage trash
        great ready yes ancient huge tiny silly stupid dumb lame weird strange tricky decent solid robust permanent
        essential crucial vital critical key enough insufficient sufficient static dynamic default plain plaintext
        absent present current off down back part whatever unknown
        (?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty)""",
    ),
    "de": _spaced(
        r"""mir dir uns ihm euch der die das de[mn] eine?[mnr]? (?:mein|dein|sein|ihr|unser|kein)e?[mnr]? nicht nie zu
        sehr so ganz ziemlich viel auch nur schon leider wohl doch ja wieder im in am an auf bei beim mit von vom für
        per aus seit nach unter hinter über wie was wo wann hier da dort bitte ich du wir sie es etwas nichts irgend\w+
        mindestens total echt wirklich dasselbe jetzt heute gestern eigentlich natürlich""",
        r"""(?-i:(?![A-Z]))(?:\w*ge\w{2,}(?:t|en)|(?:ver|be|er|ent)\w{3,}(?:t|en)|\w{2,}(?:lich|ig|bar|iert|isch|los|sam|end|al"""
        r"""|iv|är)) (?:un)?sicher(?:er)? falsch korrekt kurz lang schwach stark alt neu gut schlecht leer weg geheim
        privat einfach leicht schwer komplex gleich anders okay (?:un)?bekannt egal kaputt fertig pflicht privatsache
        mist müll acht zehn zwölf""",
    ),
    "es": _spaced(
        r"""el la los las lo una? mi tu su nuestra no nunca muy tan demasiado bastante más menos también solo sólo ya en
        de del a al con por para sin que qué como cuál donde algo nada esta esa yo siempre súper poco casi igual
        \w+mente""",
        r"""(?-i:(?![A-Z]))(?:\w{3,}(?:[ai]d[ao]|ble|iv[ao]|ori[ao]|ari[ao]|ante|ente|al|ic[ao]))
        (?:in)?(?:segur|correct|válid)[ao] débil fuerte cort[ao] larg[ao] fácil difícil secret[ao] nuev[ao] viej[ao]
        antigu[ao] buen[ao] mal[ao] sencill[ao] complej[ao] distint[ao] únic[ao] vací[ao] errónea mía tuya otra
        peligros[ao] tedios[ao]""",
    ),
    "fr": _spaced(
        r"""le la les une? mon ma mes ton ta son sa votre notre pas ne jamais trop très si assez plus moins aussi déjà
        dans en de du des à au aux avec par pour sur sous sans que qui quoi comme où ce cet cette celui je ici là bien
        encore super peu (?:l|d|qu|j|n|c)['’]\w+ (?-i:(?![A-Z]))(?:\w+ment)""",
        r"""(?-i:(?![A-Z]))(?:\w{2,}(?:ée?|ble|if|eux|ique|aire|oire|ante?|ente?|el)) (?:in)?(?:correct|valide|connu)
        faux court long fort bon mauvais sûr simple facile difficile complexe secret nouveau ancien vide perdu écrit
        inscrit transmis fourni requis défini choisi pareil nul robuste solide prêt""",
    ),
    "pt": _spaced(
        r"""o a os as uma? meu minha sua seu nossa não nunca muito tão bem mais menos também só já em no na de do da com
        por pel[ao] para pra sem que qual como onde algo nada esta essa aquela eu sempre meio super igual \w+mente""",
        r"""(?-i:(?![A-Z]))(?:\w{2,}(?:[ai]d[ao]|vel|iv[ao]|óri[ao]|ári[ao]|ante|ente|al|ic[ao]))
        (?:in)?(?:segur|corret|válid)[ao] frac[ao] forte curt[ao] long[ao] grande fácil difícil secret[ao] segredo
        nov[ao] velh[ao] antig[ao] boa ruim simples complex[ao] únic[ao] vazi[ao] outra padrão perigos[ao]""",
    ),
    "it": _spaced(
        r"""il lo la gli le un[ao]? mi[ao] tu[ao] su[ao] non mai troppo molto così abbastanza più meno anche solo già in
        nel(?:l[ao])? di del(?:l[ao])? a al(?:l[ao])? con per su sul(?:l[ao])? da senza che come dove quale quell[ao]
        quest[ao] io qui sempre poco stat[ao] uguale (?:l|un|nell|sull|all|dell)['’]\w+ \w+mente""",
        r"""(?-i:(?![A-Z]))(?:\w{2,}(?:[aiu]t[ao]|bile|iv[ao]|ori[ao]|ari[ao]|ante|ente|ale|ic[ao]|issim[ao]))
        (?:in)?(?:sicur|valid)[ao] corrett[ao] debole forte cort[ao] lung[ao] facile difficile segret[ao] nuov[ao]
        vecchi[ao] buon[ao] semplice compless[ao] divers[ao] vuot[ao] scritt[ao] richiest[ao] protett[ao] pers[ao]
        temporane[ao] robust[ao] pericolos[ao]""",
    ),
}
_AND = r"and|but|so|if|or|because|btw|by the|und|aber|oder|falls|y|pero|et|mais|e|mas|ma"
_AFTERTHOUGHT = re.compile(r"for|on|now|everywhere|too|please|all|no|don't|für|bitte|para|pour|per|pra", re.IGNORECASE)
_WORDS = re.compile(
    rf"[a-zÀ-ſ'’-]{{1,40}}+(?: (?!(?:{_AND})\b)[a-zÀ-ſ'’-]{{1,40}}+){{0,23}}+(?!(?![，。])[^\x00-ſ…“”–—])",
    re.IGNORECASE,
)
# In the midst of a language that is written in Latin letters, a word in other letters describes nothing.
_FOREIGN_WORD = re.compile(r"(?P<latin>[!-~À-ſ]{0,40})(?=\w)[^\x00-ſ][^\s，。；、]{1,200}(?<![.,;:?)\"'])")

# In these languages the password is all that stands before the clause's ending, unless something in it describes.
_UNSPACED = {
    "zh": (
        re.compile(r"(\w{2,16}?)[啊哦呀哈啦]?(?=[，。！；、,.!;\s]|\Z)"),
        re.compile(
            r"的|[吗呢了吧么]\Z|\A(?:一[个串组种样]|[这那不没很太最被由用在从按跟和与由要会有]"
            r"|[我你他她](?![爱想是]))|什么|多少|啥|怎|哪|谁|几"
            r"|\A[每个]|更换|一次|问题|常事|麻烦"
            r"|非常|比较|通过|[位个]数|\d位|[六八四]位|数字|字母|生日|手机|电话|名字|默认|随机|初始|临时|错|正确"
            r"|保密|机密|秘密|隐私|关键|必"
            r"|加密|明文|安全|重要|空\Z|过期|无效|有效|区分|大小写|系统|短信|邮件|管理|自动|设置|生成|否|可以|需要"
            r"|如下|以下|弱|强"
        ),
    ),
    "ja": (
        re.compile(r"(\w{2,16}?)(?:です|だよ|だ(?=[。！!\s]|\Z)|(?=[。！!]|\Z))(?!か|[?？])"),
        re.compile(
            r"(?:[いたんのるすてず]|ため|もの|こと|はず|まま|だけ|から|済み?|切れ|中|可能?|的|用|式|制)\Z"
            r"|[^ぁ-ん][のでにをがとはも]|ませ|ます|でし"
            r"|\A(?:[こそあど][れのこち]|とても|もう|まだ|いつ)|なん|なに|何|秘密|ひみつ|内緒|ないしょ|必|大切|大事"
            r"|重要|安全|危険|簡単|単純|複雑|無効|有効"
            r"|不|未|同じ|別|文字|桁|数字|誕生日|名前|番号|初期|空|以下|下記|次|共通|任意|自動|変更|設定|情報|大丈夫"
            r"|強力|脆弱|面倒|ランダム|デフォルト|シンプル|リセット"
        ),
    ),
    "ko": (
        re.compile(r"(\w{2,16}?(?: \w{1,16}?)??) ?(?:입니다|이에요|예요|이야|이다|이고|야)(?![\w?])"),
        re.compile(
            r"[에로을를은는의한된인] |\A(?:제|내|그|이|저|안|너무) |(?:[것거게뭐중]|때문|[어아해])\Z|뭐|뭔|무엇|어디"
            r"|비밀|필수|선택|생일|생년|자리|글자|숫자|영문"
            r"|이름|번호|임시|기본|초기|동일|그대로|정보|보안|문제|아니|랜덤|무작위|다음|아래"
        ),
    ),
}


def plain_password(text: str, start: int, language: str | None) -> Span | None:
    """The words that follow "the password is". Without a language, they must read as a password in all."""
    if language in _UNSPACED or (language is None and text[start : start + 1] > "ſ"):
        return _in_unspaced(text, start, language)
    if language and (foreign := _FOREIGN_WORD.match(text, start)):
        # A quoted error runs into the next word: "password is incorrect怎么办".
        return None if _SPACED["en"].description.fullmatch(foreign["latin"]) else foreign.span()
    if not (found := _WORDS.match(text, start)):
        return None
    # "era" is Spanish, Portuguese and Italian, and "password" is no longer only English.
    chosen = [language] if language in ("en", "de", "fr", "pt", "it") else ["es", "pt", "it"] if language else _SPACED
    words = found[0].split()
    grammar = [any(_SPACED[each].grammar.fullmatch(word) for each in chosen) for word in words]
    is_described = any(_SPACED[each].description.fullmatch(words[0]) for each in chosen)
    if grammar[0] or len(words[0]) < 3:
        return None
    if len(words) >= 12 and sum(grammar) <= 2:  # a wallet's phrase
        return found.span()
    if not any(grammar) and (not is_described or (len(words) >= 4 and not words[0].endswith("ed"))):
        return found.span()
    # A sentence that goes on is about the password ("part of the URL"), unless it only says where that is used.
    return (start, start + len(words[0])) if not is_described and _AFTERTHOUGHT.fullmatch(words[1]) else None


def _in_unspaced(text: str, start: int, language: str | None) -> Span | None:
    rules = [_UNSPACED[language]] if language else list(_UNSPACED.values())
    found = [clause for pattern, _ in rules if (clause := pattern.match(text, start))]
    words = min((clause[1] for clause in found), key=len, default="")
    if not words or any(description.search(words) for _, description in rules):
        return None
    return None if _SPACED["en"].description.fullmatch(words) else (start, start + len(words))
