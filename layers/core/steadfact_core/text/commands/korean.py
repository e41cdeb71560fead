"""How Korean asks to forget."""

from functools import partial

from steadfact_core.text.commands import language
from steadfact_core.text.commands.language import Language, Verb

Phrases = partial(language.Phrases, spaced=False)

_OBJECT = "…[은는을를도]? ?(?:(?:좀|다|전부|모두|이제|그냥|완전히|제발) ){0,3}"
_PLEASE = (
    "줘요?|주세요|주십시오|줄래요?|주실래요|주시겠어요|줄 수 있(?:어요?|나요|을까요?)"
    "|주실 수 있(?:어요|나요|을까요)|주라|줬으면 (?:해요?|좋겠어요?)"
)

KOREAN = Language(
    hint=Phrases("잊|지워|지우|삭제|없애|빼|기억|저장|기록"),
    forms={
        Verb.FORGET: [f"{_OBJECT}(?:잊어(?: ?버려)?(?: ?(?:{_PLEASE})|라|도 (?:돼요?|됩니다|좋아))?|잊으세요)"],
        Verb.DELETE: [
            f"{_OBJECT}(?:(?:지워|삭제 ?해|없애)(?: ?버려)?(?: ?(?:{_PLEASE})|라)?)",
            f"{_OBJECT}(?:지우세요|삭제하세요|삭제|삭제 부탁(?:해요?|드려요|드립니다|합니다))",
        ],
        Verb.DROP: [f"{_OBJECT}빼(?: ?(?:{_PLEASE}))?"],
        Verb.KEEP_OUT: [
            f"{_OBJECT}(?:(?:기억|저장|기록)하|기억에 남기)지 ?(?:마(?:세요|요)?|말아(?: ?(?:{_PLEASE}))?)",
        ],
    },
    lead=Phrases(r"(?:아|참|저기|그리고|근데|그냥|제발|이제|미안(?:한데|해)?|죄송한데|혹시|잠깐|아니|그러니까)(?!\w)"),
    tail=Phrases("부탁(?:해요?|드려요|합니다)|고마워요?|감사합니다|제발"),
    courtesy=Phrases(f"{_PLEASE}|부탁|제발|완전히"),
    polite_question=Phrases(_PLEASE),
    joint=Phrases("(?<=니까 )"),
    of_memory=Phrases("""
        (?:네 |너의 )?(?:기억|메모리)에서|대한 기억|(?:기억하고|알고) 있는|기억하는|기억에 남|저장(?:한|된)
    """),
    told=Phrases("대[한해]|관[한련]|정보|사실|얘기|이야기|내용|말한|말했던|다는|라는|는지|기록|(?<!있)는 [거건걸것]"),
    own=Phrases(r"(?<!\w)(?:내|제|나의|저의|우리|저희|내가|제가)(?!\w)"),
    detail=Phrases("""
        주소|번호|생일|이름|연봉|월급|혈액형|나이|몸무게|병|알레르기|직장|규칙|생년월일|약|학교|회사|연락처|기념일|별명
        고향|국적|종교|직업|소득|수입|대출|빚|월세|계좌|진단|사이즈|내 이메일
    """),
    topic=Phrases(r"대[한해]|얘기|(?<!\w)[내제] "),
    pointer=Phrases("(?:이거|그거|이건|그건|이것|그것|이걸|그걸|이 얘기|그 얘기)?"),
    just_said=Phrases("""
        (?:내가 |제가 )?(?:방금|아까) (?:내가 |제가 )?(?:한 (?:말|얘기)|말한 (?:거|것|건|내용)|거|건|메시지)
    """),
    shrug=Phrases("^(?:그냥 )?잊어"),
    everything=Phrases("(?:나에 대한 |저에 대한 |내 |제 )?(?:모든 ?(?:것|걸|거|정보|기억)|전부|다|정보|데이터)|나|저"),
    artefact=Phrases("일정|예약|알림|알람|회의|주문|구독|계정|파일|사진|메시지|목록|문단|문장|줄$|초안"),
    place=Phrases(r"에서(?!.*[는던한]\s)|여기서"),
    past=Phrases(r"예전|옛|이전|(?<!\w)전 "),
    broad=Phrases(r"모든|(?<!\w)다 |전부|모두|랑|하고|들"),
    sweeping=Phrases(r"전부|모두|모든|(?<!\w)다 "),
    veto=Phrases(r"""
        빼고|제외|말고|남겨|만약|[으하되]면 (?!해|좋)|내일|나중에|일단|잠시|오늘[은만]|이번[엔만]|자꾸|항상|맨날|자주
        (?<!\w)[안못]$|^(?:나는|저는|난)\s
    """),
    framing=Phrases("번역|예를 들|예문|가사|말했"),
    retraction=Phrases("농담|장난|라고"),
    moving_on=Phrases(r"[자죠]\W*$|ㅂ시다|대신|오늘|추천|알려|\?"),
    privacy=Phrases("""
        사생활|개인적|개인 ?정보|민감|비밀|창피|부끄|괜히|말았어야|(?:알리|남기|말하|생각하)고 싶지 않|실수로|불편
    """),
    staleness=Phrases("더 이상|이제 .*[안않없]|틀[렸린]|잘못|이사|팔았|그만|퇴사|바[뀌꿨]|끊었|헤어|필요 ?없"),
    drafting=Phrases("써 ?[줘주]|작성|초안|다듬|번역|편지|이력서|자기소개|드림|올림"),
)  # fmt: skip
