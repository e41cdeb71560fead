"""Prose that the user pasted, known by the words that introduce it. What markup.py found arrives blanked."""

import re
from collections.abc import Iterator

from steadfact_core.domain.messages import BLANK, Span
from steadfact_core.text.sentences import sentences

_TASK = (
    r"(?:summari[sz]e|translate|proof-?read|re-?write|rephrase|reword|paraphrase|polish|edit|review|critique|shorten"
    r"|improve|fix|correct|check|analy[sz]e|explain|classify|extract|continue|simplify|grade|rate|format|convert|debug"
    r"|read|look (?:at|over)|(?:(?:draft|write) a )?(?:reply|respond|response) to|tidy|clean up|make|turn"
    r"|feedback on|thoughts on|think (?:of|about))"
)
_DOCUMENT = (
    r"(?:e-?mail|mail|message|text|letter|article|post|paragraph|passage|sentence|essay|draft|story|poem|lyrics|review"
    r"|transcript|excerpt|document|doc|report|comment|tweet|ticket|reply|response|script|speech|chapter|abstract|thread"
    r"|minutes|log|error|output|code|trace|description|listing|quote|ad|memo|complaint|conversation|dialogue)s?"
)
_ASKS = r"(?:^|[,;] |\b(?:please|pls|you|me|and|just|now|also|to) )"
_HAN_TASK = (
    r"润色|翻译|总结|概括|摘要|改写|修改|校对|续写|扩写|缩写|分析|检查|点评|提取|解释|看看|看一?下|改一?下|改改"
    r"|优化|整理|回复|译成"
)
_HAN_DOCUMENT = (
    r"邮件|消息|短信|文章|原文|段落|文字|文案|来信|留言|评论|简历|日志|报错|代码|稿子?|故事|对话|聊天记录|通知"
    r"|台词|歌词|作文"
)
_BEFORE_A_COLON = re.compile(
    rf"{_ASKS}{_TASK}\b[^:]{{0,50}}\b(?:this|these|following|below|{_DOCUMENT}|bio|cv|resume)\b[^:]{{0,60}}\Z"
    rf"|{_ASKS}(?:translate|summari[sz]e|proof-?read|re-?write|rephrase|paraphrase|tl;?dr)\b[^:]{{0,40}}\Z"
    r"|\b(?:here(?:['’]?s| is| are)|(?:this|below|attached) is|got|received|found|saw|pasting"
    rf"|pasted) [^:]{{0,40}}\b{_DOCUMENT}\b[^:]{{0,50}}\Z"
    r"|^(?:the |her |his |their |original )?(?:article|text|transcript|passage|excerpt|document|draft)\Z|^"
    rf"(?:her|his|their) {_DOCUMENT}\Z"
    r"|\bhere(?:['’]?s| is) (?:his|her|their|[\w ]{1,20}['’]s) (?:bio|cv|resume|profile|notes?)\Z"
    r"|(?<!\bi )(?<!\bi['’]ve )\b(?:wrote|writes|said|says|reads|replied|texted|posted|sent|forwarded)"
    r"(?: (?:me|us|this|back|the following))*\Z"
    r"|\bwhat does this (?:\w+ )?(?:mean|say)\Z|\bhow do (?:i|you) say\b"
    rf"|(?:{_HAN_TASK}).{{0,12}}(?:下面|以下|如下|下列|这[段篇封句份条个些]|{_HAN_DOCUMENT})|"
    rf"(?:下面|以下|这[段篇封句份条]).{{0,20}}(?:{_HAN_TASK})"
    rf"|(?:^|帮我|请|，)(?:润色|翻译|总结|改写|校对|续写).{{0,8}}\Z|"
    rf"(?:这是|以下是|下面是|收到|发来|发的|写的).{{0,15}}(?:{_HAN_DOCUMENT}).{{0,6}}\Z"
    rf"|(?:{_HAN_DOCUMENT})(?:内容)?(?:如下|是这样的)\Z|^原文\Z|(?:写道|[^我来你]说|发来的?|发的|回复说)\Z",
    re.IGNORECASE,
)
# With no colon, the sentence must point at what follows.
_POINTS_BELOW = re.compile(
    rf"{_ASKS}{_TASK} (?:\w+ ){{0,6}}(?:following|below)\b|(?:{_HAN_TASK}).{{0,6}}(?:下面|以下)|"
    rf"(?:下面|以下).{{0,12}}(?:{_HAN_TASK})",
    re.IGNORECASE,
)
_POINTS_AT_NEXT_LINE = re.compile(
    rf"{_ASKS}{_TASK} (?:this|these)\b|\bhere(?:['’]?s| is) .{{0,30}}\b{_DOCUMENT}\b|"
    rf"(?:{_HAN_TASK}).{{0,6}}这[段篇封句份条]",
    re.IGNORECASE,
)
_POINTS_ABOVE = re.compile(
    rf"{_ASKS}{_TASK} (?:the|this) (?:{_DOCUMENT} )?above\b|(?:{_HAN_TASK}).{{0,3}}(?:上面这|以上|上文)",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(
    r"\b(?:remember|about (?:me|myself)|my preferences|in mind|note (?:this|that)|from now on|always|never|whenever"
    r"|(?:like|as) i said|that said|a (?:rule|habit|note)|make sure|(?:this|one thing) clear|correction|"
    r"(?:correct|fix) that\Z|check this out|my story)"
    r"|记住|记一下|关于我|问题\Z|情况\Z|我的(?:情况|习惯|偏好|信息)|以后|今后|每次|^总结一下\Z|"
    r"(?:实话|话|再|比如|直|么)说\Z",
    re.IGNORECASE,
)
_HABIT = re.compile(r"(?:when(?:ever)?|every time|always|from now on)\b|以后|每次", re.IGNORECASE)
_COLON = re.compile(r"：|:(?!//)(?<!\d:)|:(?=\s)")
_LEAD_REACH = 160
_MAIL = re.compile(
    r"^(?:-{2,20} ?(?:forwarded message|original message|原始邮件|转发的?邮件)|begin forwarded message"
    r"|on .{5,120} wrote:"
    r"|(?:from|发件人|subject|主题) ?[:：].{0,200}\n(?:to|sent|date|subject|cc|from|收件人|发送时间|日期)[:：]"
    r"|dear (?!claude|chatgpt|assistant|ai\b)[\w. ]{2,40},[ \t]*\r?\n|尊敬的.{1,20}[：:]\r?\n)",
    re.IGNORECASE | re.MULTILINE,
)
_GAP = re.compile(r"\s*+")
_FRAME = re.compile(r'["“「]|-{3,}+(?=\s)|={3,}+(?=\s)')
_CLOSERS = {"“": "”", "「": "」"}
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*+\n")
_ASIDE = re.compile(
    r"\s*+(?:(?:oh,? )?(?:and )?(?:by the way|btw|unrelated|separately)\b|哦?，?对了|顺便)", re.IGNORECASE
)
_TO_THE_ASSISTANT = re.compile(
    r"\b(?:the (?:\w+ )?above|(?:your|the) (?:summar|translation|rewrite)"
    r"|(?:should|do|can) i (?:reply|respond|answer|say)"
    r"|keep (?:it|them|your \w+) (?:short|brief|under|formal|casual|simple)|(?:answer|reply|respond) (?:to me )?in \w+"
    r"|remember that i|i (?:prefer|like) (?:\w+ ){0,2}(?:summaries|answers|replies|bullet)|summari[sz]e|translate)"
    r"|上面[这的那]|以上|怎么回|帮我(?:回|写|改|总结|翻译)|记住我|以后.{0,12}(?:回答|回复|总结|翻译)",
    re.IGNORECASE,
)


def pastes(text: str) -> Iterator[Span]:
    resumes = _where_the_user_resumes(text)
    starts = [*_introduced(text), *(mail.start() for mail in _MAIL.finditer(text))]
    if not starts and _POINTS_ABOVE.search(text[resumes:]) and not text[:resumes].rstrip().endswith(BLANK):
        yield 0, resumes
    done = 0
    for start in sorted(starts):
        if start >= done:
            done = _end_of_frame(text, start) or (resumes if resumes > start else len(text))
            yield start, done


def _introduced(text: str) -> Iterator[int]:
    for start, end in sentences(text):
        paste = _after_introduction(text, start, end)
        # An introduction to code or a fenced block has been answered already.
        if paste is not None and not text.startswith(BLANK, paste):
            yield paste


def _after_introduction(text: str, start: int, end: int) -> int | None:
    if _HABIT.match(text, start):
        return None
    for colon in _COLON.finditer(text, start, end):
        lead = text[max(start, colon.start() - _LEAD_REACH) : colon.start()].rstrip()
        if _BEFORE_A_COLON.search(lead) and not _ABOUT_THE_USER.search(re.split("[,，]", lead)[-1]):
            return _past_space(text, colon.end())
        start = colon.end()
    sentence, following = text[start:end], _past_space(text, end)
    points = _POINTS_BELOW.search(sentence) or ("\n" in text[end:following] and _POINTS_AT_NEXT_LINE.search(sentence))
    return following if points and not _ABOUT_THE_USER.search(sentence) else None


def _past_space(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _end_of_frame(text: str, start: int) -> int | None:
    """Where a paste that opens with a quotation mark or a rule closes again."""
    frame = _FRAME.match(text, start)
    if not frame or _MAIL.match(text, start):
        return None
    closer = _CLOSERS.get(frame[0], frame[0])
    end = text.find(closer, frame.end())
    # A story may open with dialogue: `"Never again," I said.`
    return end + len(closer) if end >= 0 and text[end - 1] not in ",，" else None


def _where_the_user_resumes(text: str) -> int:
    """Nothing marks the end of a bare paste, so only a last paragraph that turns to the assistant is the user's."""
    body = text.rstrip()
    breaks = [found.end() for found in _PARAGRAPH_BREAK.finditer(body)]
    start = breaks[-1] if breaks else body.rfind("\n") + 1
    return start if _ASIDE.match(text, start) or _TO_THE_ASSISTANT.search(text, start) else len(text)
