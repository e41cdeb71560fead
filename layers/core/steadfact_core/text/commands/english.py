"""How English asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_YOU = "(?:you|u|ya|ye)"
_YOUR = "(?:your|ur|yer|ya|yr)"
_MY = "(?:my|ma|me|our)"
_DONT = "(?:don'?t|do not|dinn(?:y|ae))"
_WHAT = "(?:wh?[ao]t|wh?it)"
_FORGET = "(?:f(?:or|ro|r|o|er) ?gu?(?:et?t|te|t|it)|unlearn|unremember|un-?save)"
_DELETE = "(?:del(?:e?te|et|eet)|erase|remove|wipe(?: out)?|purge|scrub|expunge|efface)"
_DROP = (
    "(?:clear|clean|drop|get rid(?: of)?|discard|lose|bin|nix|trash|zap|destroy"
    "|cut|reset|blank|ditch|dump|nuke|axe|kill"
    "|flush|evict|strip|chuck|toss|throw|shred|rub|weed|yeet|rm|suppress|exclude|eliminate|let go of|do away with"
    "|(?:scrap|scratch|strike)(?! that (?!from|last|rule)))(?: out| away| off)?"
)
_DELETED = "(?:deleted|erased|removed|wiped|purged|scrubbed|expunged)"
_DROPPED = "(?:forgotten|dropped|cleared|struck|scrapped|discarded|taken)"
_KEEP = "(?:remember|store|save|keep|retain|record|memori[sz]e|log|note|(?:hold|hang) on ?to|have a record of)"
_KEEPING = "(?:remembering|storing|saving|keeping|retaining|tracking|holding(?: on ?to)?|knowing)"
_KEPT = "(?:remembered|stored|saved|kept|retained|recorded)"
_STORE = (
    rf"(?:(?:{_YOUR}|(?<=from )the(?= memory)) (?:\w+ )?(?:memory|memories|records?|notes|database|system|mind|files?"
    "|brain|head|logs?|details)|memory)"
)
_OUT_OF_STORE = f"(?:from|out of|outta|o[ou]t|off|off of|of(?= {_YOUR} memory)) {_STORE}(?: (?:on|about|of) me)?"
_RATHER = "(?:i(?:'?d| would| should)? )?(?:rather|sooner|prefer)(?: it)?(?: if| that)?"
_GOVERNOR = (
    r"not|never|no|nothing|none|nobody|\w+n'?t|if|whether|think|thought|doubt|wish|hope|wonder|know|sure|means?|true"
    r"|says?|said|tells?|why|^how (?:to|do|can)|^(?:did|do|does|is|can|could|would|will|should)"
)
_SUBJECT = rf"(?!.*\b(?:{_GOVERNOR})\b.* (?:be|come)\b)…"

ENGLISH = Language(
    hint=Phrases("""
        f[oer]{1,2} ?g|unlearn|del[et]|eras|remov|wip|purg|scr[aiu]|expung
        effac|clea[rn]|drop|rid|stri[kp]|struck|discard
        remember|stor|sav|ke(?:ep|pt)|retain|record|memor|log|note|know|hold
        track|gone|hang|lose|bin|take|brain|head|mind
        nix|trash|zap|destroy|throw|cut|reset|blank|down|ditch|dump|nuke|axe|kill|flush|chuck|toss|shred|rub|let go|away
    """, spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:{_FORGET}|(?<=mind )forgetting|(?<=if you )forgot)(?: all(?= ab))?(?: about| abt)? …",
            f"(?:{_RATHER}|i(?:'?d| would) like it if) {_YOU} (?:forgot|forget|to forget)(?: about)? …",
            "i(?: want| need|'?d like| would like) … forgotten",
            f"(?:pretend|act like) (?=i (?:never|didn'?t) (?:told|tell|mention|said|say).*{_YOU})…",
        ],
        Verb.DELETE: [
            f"(?:{_DELETE}|(?<=if you ){_DELETED}|(?<=mind )(?:deleting|erasing|removing|wiping)) …",
            f"i(?: want| need|'?d like| would like) … (?:{_DELETED}|gone)(?: {_OUT_OF_STORE})?",
            "i (?:hereby )?request (?:the )?(?:deletion|removal|erasure) of …",
        ],
        Verb.DROP: [
            f"{_DROP} …(?: out)?",
            f"(?:get|put|let)(?=.* (?:out|outta|off|go|be {_DELETED})\\b.*{_STORE}) …(?: go| be {_DELETED})?"
            f" {_OUT_OF_STORE}",
            r"take(?= out |.* (?:out|outta|off)\b)(?: out)? …(?: out)?",
            f"i(?: want| need|'?d like| would like) … {_DROPPED}? ?{_OUT_OF_STORE}",
            f"{_SUBJECT} (?:can|may|should|must|(?:is|are|needs?|has) to) (?:now |all |both )?"
            f"(?:be (?:{_DELETED}|{_DROPPED})|come|go)(?: {_OUT_OF_STORE}|(?<=forgotten))",
        ],
        Verb.KEEP_OUT: [
            f"{_DONT} (?:note|write|jot) … down",
            # "Don't remember where I parked" has only lost its "I".
            f"{_DONT} (?!remember(?! th| any of th| what i'?m))(?:ever )?(?:{_KEEP}|(?:be|bother) {_KEEPING}) …",
            f"(?:please|pls|plz) {_DONT} remember …",
            f"(?:(?:can|could|would) {_YOU} (?:please |pls )?not|i ask {_YOU} (?:to not|not to)) {_KEEP} …",
            f"keep(?=.* (?:out of|off) {_STORE}) …",
            f"(?:stop|quit|cease) (?:{_KEEPING}|to remember) …",
            f"(?<=to )no longer {_KEEP} …",
            f"(?:there(?:'?s| is) |it(?:'?s| is) )?(?:no (?:need|call|reason|point)|not necessary)(?: for {_YOU})?"
            f" (?:to {_KEEP}|(?:in )?{_KEEPING}) …",
            f"{_YOU} (?:(?:{_DONT}|no longer) (?:need|have) to|need(?:n'?t| not)) (?:{_KEEP}|know|go on {_KEEPING}) …",
            f"(?:i )?(?:{_DONT}|no longer) (?:want|need) {_YOU} (?:(?:to )?(?:{_KEEP}|know)|{_KEEPING})(?: about)? …",
            f"{_RATHER} {_YOU} (?:didn'?t|did not|{_DONT}|not(?: to)?|no longer) (?:{_KEEP}|know) …",
            f"(?:i )?{_DONT} want … (?:{_KEPT}|on record|on file|in {_STORE})",
            f"{_RATHER} … (?:wasn'?t|weren'?t|not be) {_KEPT}(?: here)?",
        ],
    },
    lead=Phrases(f"""
        do(?= (?:please )?(?:forget|delete|erase|remove|take))
        please|pl[sz]|plis|kindly|just|now|also|and|so|but|then|oh|ok|okay
        hey|hi|hmm+|um+|well|wait|oops|sorry|right|yes
        yeah|actually|anyway|btw|by the way|one more thing|on second thoughts?|seriously|go ahead and|therefore|hence
        do me a favou?r(?: and)?|permanently|completely|fully|totally|maybe|possibly|assistant|simply|quickly|like
        if {_YOU} (?:can|could|{_DONT} mind)|if possible|(?:can|could) {_YOU}
        (?:would|wud|will) {_YOU}(?: mind)?|do {_YOU} mind
        {_YOU} (?:can|may|might|should|must|need to|are to|are (?:requested|free|welcome) to)
        feel free to|let'?s have {_YOU}
        (?:i )?(?:want|need|ask|would like) {_YOU} to|i(?:'?d like|'?m asking| am asking) {_YOU} to|(?:it'?s )?time to
        make sure (?:to|{_YOU})|is it (?:possible|ok(?:ay)?) (?:for {_YOU} |to ask {_YOU} )?to|would {_YOU} be able to
        (?:can|could|may) i (?:ask|get) {_YOU} to|any chance (?:{_YOU} (?:could|can))|be so (?:kind|good) as to
        (?:it|i)(?:'?d| would) (?:be (?:great|good|nice|best|grateful|obliged|glad)
        appreciate it) if {_YOU}(?:'?d| [cw]ould)?
        uh|eh|er|ah|hm|yo|ugh|no|nah|alright|cool|great|thanks|lastly|finally
        plus|though|go on|i think {_YOU} (?:can|should)
        omg|lol|bro|dude|mate|man|ngl|tbh|(?:{_YOU}(?:'?d| had) )?better|best|listen|look|abeg|oya|gonnae
    """),
    tail=Phrases(rf"""
        (?<!\w)(?:please|pls|plz|thanks|thank {_YOU}|thx|ty|cheers|now|right now|for me|for good|permanently
        completely|entirely|too|as well|ok|okay|asap|immediately|any ?more|any longer|altogether|lol|(?:will|would|can
        could) {_YOU}|all of (?:it|them)|if (?:{_YOU} (?:can|could|would|please|{_DONT} mind)
        possible|that'?s ok(?:ay)?)
        x+|haha|lmao|mate|bro|yeah|quick|right away|then|abeg)
    """),
    courtesy=Phrases(f"""
        please|pls|plz|kindly|(?:can|could|would) {_YOU}|{_YOU} to|for good|permanently
        thanks|thank you|grateful|obliged|so (?:kind|good)
    """),
    polite_question=Phrases(f"""
        (?:can|could) {_YOU}|(?:would|will) {_YOU} (?:please|kindly|pls|mind|be able|erase|delete|remove)|do {_YOU} mind
        is it possible|any chance|(?:can|may) i (?:ask|get)|so (?:kind|good)|please|pls|ok|okay|(?:will|would) {_YOU}$
    """),
    joint=Phrases(r"""
        because|'?cause|cos|coz|cuz|bc|since(?= (?:i|we|it|that|he|she|they)\b)|as(?= (?:i|we|it|that)\b)|but|so
        let'?s|we'll|i'll|it'?s|that'?s|(?:i )?shouldn'?t (?:have|of)|(?<!forget )(?<!about )wh(?:at|o)'?s
        (?<!you )(?<!u )(?:please|pls)(?= (?:forget|delete|erase|wipe|remove|don'?t))|and(?= (?:just|then|also|please
        let'?s|give|tell|show|find|make|book|order|get|help|use|go|focus|plan|listen|say|put|replace)\b)
    """),
    opener=Phrases(f"""
        {_YOU} (?:can|may)|^so|so(?= {_FORGET})|no need|stop|{_DONT}(?= (?:store|save|retain))
        just(?= {_FORGET} (?:it|that))
        (?:{_DELETE}|get|take)(?= (?:it|that|them) {_OUT_OF_STORE})
    """),
    governor=Phrases(f"{_GOVERNOR}|(?:that|and|or|who|which|how|when|to)$"),
    of_memory=Phrases(rf"""
        {_OUT_OF_STORE}|in {_STORE}|(?:from|out of) what(?:ever)? {_YOU} (?:saved?|stored?|keep)
        {_YOU}(?:'?ve| have)? got (?:on|about)
        {_YOU}(?:'?ve| have| had)?(?: got)? (?:know|remember|stored|saved|noted
        learn(?:ed|t)|recorded|memori[sz]ed|kept|have|hold)
        (?:the|that|this|any|all|your|every) (?:memory|memories) (?:of|about|that|where|on|regarding)|(?<=\w )memory$
        (?:stored|saved) (?:info|data|facts?|pref\w*|details)|on (?:file|record)|from (?:the record|my saved \w+)
        remember(?:ing)?|retain|unlearn|unremember|unsave|memori[sz]e|knowing|(?<=it )(?:saved|stored)
    """),
    told=Phrases(rf"""
        ^(?:(?:from|in|of|for|at) )?(?:wh?ere|when|who|whose|{_WHAT}|which|how|why|whether) \w.*|the fact
        ^(?:that )?(?:i|we)(?:'?m|'?ve|'d|'re)? \w.*|^(?:s?he(?:'?s)?|they) \w.*|^(?:him|her|me) \w+ing .*
        ^that (?!otherwise|or |and )(?:about|my|our|s?he|they|the|\w+'s|(?:\S+ ){{1,3}}(?:i|is|are|was|were|has|have|had
        can|will|did|went|got|took|left|lost|quit|broke|\w+s|\w+ed|\w+n'?t)) \w.*|^that \w+ (?:\w+s|\w+ed)$
        i(?:'ve| have| ever| just)? (?:said|told|mentioned|shared|gave|wrote)|(?:everything|anything|all|info
        information|details?|data|stuff|thing|things|bit|part|notes?|records?|entry
        remarks?|complaints?) (?:about|on|that|saying|regarding
        related|relating|to do with|concerning|of)|(?:mentions?|references?|traces?) (?:of|to)|info|informations?
        preferences?|(?:everything|anything) .* related
        (?:rule|instruction|business|matter|story) (?:about|on|of|with|that|to)
        (?:rule|instruction|thing|stuff|saga|matter)$
    """),
    own=Phrases(rf"{_MY}|mine|(?!it|that|let|s?he'|there|what)\w+'s"),
    detail=Phrases(r"""
        names?|surname|nickname|pronouns|age|birth|birthdays?|birthplace|anniversary|gender|sexuality|orientation
        ethnicity|nationality|citizenship|native language|religion|faith|beliefs|politics|views|status|star sign
        address(?:es)?|postcode|zip|location|city|hometown|time ?zone|email|emergency contact|details|handle|username
        numbers?|password|passcode|code|pin|combination|ip|id|ssn|iban|passport|plate|api key
        salary|income|wages?|pay|(?:day|hourly) rate|rent|mortgage|debts?|loans?|savings|pension|net worth|inheritance
        figure|score|employer|job|occupation|profession|workplace|school|university|doctor|therapist|insurer
        diagnos[ie]s|medications?|meds|prescriptions?|allerg(?:y|ies)|intolerance|conditions?|illness|injur(?:y|ies)
        disability|pregnancy|miscarriage|blood (?:type|group|pressure)|cholesterol|weight|height|size|measurements
        (?<!browser )(?<!search )(?<!browsing )(?<!watch )history|divorce|affair|conviction|hobby|hobbies|favou?rite \w+
        rule|instruction|setting|stuff|business about|bit$|thing$|combo|login|gamertag|registration|reg|reference|dob
        amount|balance|budget|bonus|allowance|finances|investments?|shares|holdings|grades?|marks?|rank|results?|gpa
        diet|restrictions|habits?|routine|roster|shifts?|commute|degree|major|career|politic\w+|vote|ancestry|visa
        tablets|pills|drugs?|dose|treatment|therapy|surgery|operation|disorder|addiction|phobia|health|symptoms
    """),
    topic=Phrases(rf"""
        ^(?:about|regarding|re|as for)|i(?:'?ve| have| had)? (?:told {_YOU}|mentioned|gave {_YOU})
        (?:told|telling) {_YOU} about
        {_YOU} (?:know|remember|have a note|saved|stored|noted|memori[sz]ed)|^(?:stuff|everything) ab(?:ou)?t
        ^(?:wh?ere|who|{_WHAT}|which|how) (?!(?:\w+ )?(?:is|are|was|do|does|did|can
        should|about|an?|to)\b)(?:\w+ ){{0,3}}(?:i|my|we)
        (?:the|that) (?:\S+ ){{1,3}}(?:thing|stuff|business|saga|incident|matter)|rule|instruction|preference
        (?:that|this|the) (?:memory|entry|fact)|^that one$
    """),
    assertion=Phrases(r"""
        i|we|s?he|they|i'?m|i'?ve|is|are|was|were|has|have|had|got|will|\w+n'?t|\w+'s \w+ing|\w{3,}ed|just
    """),
    filler=Phrases(f"""
        i|i'?m|i'?d|it|it'?s|that|that'?s|this|is|was|be|a|bit|too|very|really
        quite|way|kinda|of|all|not|none|to|have|{_YOU}
        said|say|told|tell|mentioned|shared?|sent|typed|written|anything|info
        information|family|matter|keep|know|there|on|me
    """),
    afterthought=Phrases("""
        actually|wait|oops|on second thoughts?|never ?mind|(?:moved|moving|switched|changed) to|just|today|shouldn'?t
    """),
    pointer=Phrases("""
        (?:all |any |both )?(?:of )?(?:that|this|it|them|those)(?: all| both)?|the same|the old one
        (?:that|this|the)(?: one| info| information| detail| fact| entry| note| plan| rule)?
    """),
    just_said=Phrases(f"""
        (?:what|everything|anything|the thing|all) i(?:'ve| have)? just (?:said|told {_YOU}|wrote|typed|mentioned
        shared|sent)|(?:that )?i (?:ever |just )?(?:said|mentioned|told {_YOU}) (?:that|this|it)
        what i'?m about to (?:say|tell {_YOU})|(?:my|that|the) (?:last|previous) (?:message|msg|thing i said)
        that last (?:bit|part|thing|one)|the following
    """),
    shrug=Phrases("forget (?:about )?(?:it|this)"),
    everything=Phrases(rf"""
        (?:absolutely )?(?:everything|anything|all(?: of it| that| this)?|it all|me|us)(?: (?:that )?(?:{_YOU}|i
        we)(?:'ve| have| ever)* \w+(?: {_YOU})?(?: about)?)?(?: (?:about
        on) me)?(?: so far)?(?: from (?:your )?memory)?|(?:all )?(?:of )?(?:my|your|our|the
        this) (?:personal )?(?:data|info|information|details|memory|memories|history|profile|conversations?|chats?
        preferences)(?: (?:of|about) me)?
        what (?:{_YOU} (?:know|remember)(?: about me)?|i (?:said|told {_YOU})(?: earlier| before)?)|things|stuff
        memories
    """),
    artefact=Phrases(f"""
        appointments?|reminders?|alarms?|calendar|events?|meetings?|bookings?|reservations?|orders?|subscriptions?
        account|files?|folders?|photos?|pictures?|videos?|emails|messages|posts?|comments?|tweets?|playlists?|list
        cart|draft|letter|paragraphs?|sentences?|lines?|sections?|words?|slides?
        columns?|rows?|table|branch|repo|cache|cookies|app
        waiting|laptop|computer|tablet|ipad|(?:phone|drive|disk)$|alerts?|applications?|listing|payment
        (?:facebook|instagram|twitter|tiktok|snapchat|linkedin|tinder|whatsapp)(?: profile| page)?$
        answer|reply|suggestion|recipe|class|lesson|{_YOU} (?:said|wrote|suggested)
    """),
    place=Phrases(r"""
        (?<!i'm )(?<!am )(?<!come )(?:from|out of|off) (?!work|school|college|university|last|when|before|years|\d)\w+
        (?:in|on|at) (?:the|this|that) (?:draft|letter|text|email|form|top|end|bottom|footer|header)
        ^(?:in|on|for) (?:the|this|that|my|our)|(?:in|on) (?:the|this|that|my|our) (?:\w+ )?(?:note|speech|post|cv|list
        calendar|diary|phone|slides?|report|message|bio|letter)
    """),
    past=Phrases("""
        (?<!how )(?<!year-)(?<!year )(?<!years )old|older|previous|former|prior|outdated|past|used to|original
        last(?= (?:address|job|employer|car|number|place|flat|house))
    """),
    broad=Phrases(r"everything|anything|all|any|every|both|and|about|regarding|related|\w+[^\Wsu']s$|\w+ses$"),
    several=Phrases("both|them|those|it all"),
    sweeping=Phrases(rf"""
        (?:everything|anything|all(?: the)?(?: \w+s)?)(?= (?:about|abt|on|that|i|{_YOU}
        relat\w+|regarding|concerning|pertaining|to do)\b)
        all (?:of )?(?:your )?memories (?:of|about)|(?<=forget )all(?= about)
    """),
    veto=Phrases(rf"""
        except|apart from|other than|aside from|besides|unless|but (?:not|keep|leave|remember|{_DONT})
        (?<!to )(?<!n't )(?<!nt )(?<!not )keep (?:my|the)
        if(?! (?:{_YOU}(?:'d| can| could| would| please| {_DONT} mind| forg[eo]t| didn'?t| {_DELETED}| have it)|possible
        that'?s ok))|in case|^not|^nothing|^none
        not (?:my|the|yet)
        (?:once|when|after|until) (?:{_YOU}|we|this|that|it|the|i(?:'m| am)? (?:say|tell|ask|done|leave))
        (?:forget|delete|erase|remove|wipe) (?!that |wh)[^,]* (?:tomorrow|later|next (?:week|month))|for (?:now|today
        tonight|the (?:moment|day|night|weekend|time being)|a (?:moment|second|sec|minute|bit|while|day)|once|this)
        this (?:time|once)|temporarily|or (?:not|keep|is|do|does|will|can|are)|again$|one more time
        (?:forget|delete|erase|remove|wipe) [^,]* and (?:(?:you|we)'?re|you'?ll|we'll|i'?m|i'?ll)
        what (?!i |{_YOU} )[\w ]+ (?:said|says|thinks?)|i (?:even )?asked$|me.nots?|by (?:accident|mistake)(?=\?)
    """),
    framing=Phrases(rf"""
        (?<!i )(?<!have )(?<!of )(?:said|says|told me|tells me|wrote|writes|asked|texted|goes|saying)(?=\W*$| \w+ \W*$)
        (?:he|she|they|someone|(?:my|the|a|our) \w+(?: \w+)?|mum|mom|dad) (?:said|says|told me|wrote|writes|asked
        texted|goes)(?! (?:it'?s|it is|i should|that {_YOU}))
        translate|rephrase|proofread|example|e\.g|phrase|sentence|lyrics?|song|title|quote|subject|hypothetically
        imagine|pretend|suppose|what if|how (?:do|to|can)|i (?:always|often|usually|sometimes|keep|tend)
        (?:\w+ed|began|\w+s) with(?=\W*$)|(?:card|note|text|message|caption|reply|email) (?:for|to) [^:]*(?=:)
        (?:{_DONT}|never)(?=,)|every (?:time|day|morning)|todo|to-do|steps?(?=\W*$)
    """),
    retraction=Phrases(rf"""
        kidding|joking|jk|never ?mind|nvm|scratch that|(?:no|wait|actually),? (?:{_DONT}|keep it|no)(?=\W*$|[,.!])
        no,? wait|ignore that|on second thoughts?|i meant {_DONT}|(?:keep|leave) it(?=\W*$)
        (?:i|he|she) (?:told (?:him|her|them)|said)(?=\W*$)
    """),
    moving_on=Phrases(r"""
        let'?s|let us|we'?ll|we will|we(?:'re| are) (?:going|taking|doing)|i'?ll (?:just |have |take |go )\w*|instead
        today|tonight|(?:what|which|how|where|who)(?:'s| \w+).*\?
        (?:can|could) (?:you|we|i) (?!\w* ?(?:do that|confirm|forget|delete))\w+|^\W*(?:and |just |now |then )*(?:give
        tell|show|find|make|book|order|get|help|use|go|focus|plan|listen|suggest
        recommend|try|send|write|pick|say|put|replace)
        real (?:problem|issue|question)|i(?: want| need|'d like) (?:a|an|some|something|to (?:try|go|eat|talk))
        must go on
    """),
    privacy=Phrases(rf"""
        private|privacy|personal|sensitive|confidential|secret|embarr?ass\w+|uncomfortable|not comfortable
        your business|(?:shouldn'?t|should not|should never|never should) (?:have|of)|shouldn'?t've|didn'?t mean to
        regret|overshar\w+|tmi|(?:{_DONT}|no longer) (?:want|like) (?:it|that|this|{_YOU}|them|him|her|people|having
        to (?:talk|think|share|be remind)\w*)|rather (?:not|{_YOU})|too much info\w*|between us|off the record
        by (?:mistake|accident)|(?:stored|saved|remembered|on record|on file)|(?:need|needs) to (?:know|remember|keep)
        painful|hurts?|shared?|hate (?:seeing|that|having)|own business|family (?:matter|affair)|unwise|gdpr
        (?m:^).*(?:(?<!i )(?<!ll )uses? (?:this|my)|borrows?|(?:can|might|could|will) (?:see|read)|reads (?:these|this)
        work (?:laptop|account|computer|phone))\b.*
        (?:nobody|no one|anyone)(?: else)?(?:'s| needs| should| knows| to)|not public|too much|upset\w*|creep\w*|safe
        security|bring(?:ing)? (?:it|that|him|her) up
    """),
    ending=Phrases(r"""
        (?<!care )any ?more|no longer|outdated|out of date|obsolete|stale
        (?:not|isn'?t|wasn'?t) (?:true|relevant|accurate|current|valid)
        sold|quit|g[ai]ven? (?:it |that )?up|broken? up|split up|divorced|separated
        passed away|recovered|healed|cured|all clear
        paid(?: it)? off|(?:is|are|finally) (?:paid|settled|resolved|over)
        retired|resigned|graduated|outgr[eo]w\w*|disbanded
        fell through|called off|never happened|not (?:together|renewing|going back)
        misdiagnos\w+|moved (?:house|out|away)
    """),
    staleness=Phrases("""
        wrong|incorrect|(?:not|n't) (?:right|needed|correct)|irrelevant|mistake
        moved|moving|left|changed?|changing|different
        stopped|cancell?ed|ended|over|died|switch(?:ed|ing)|expire[ds]|resolved
        settled|closed|shut|don'?t need|because|better now
        gone|finished|done|paid|dropped|fired|replaced|scrapped|got (?:rid|a new)
        have a new|new (?:one|number|job)|is off|went up
        never was|(?:was|is|'s) (?:a )?(?:joke|lie|typo|old)|made (?:it|that) up|no need|not important|negative
        doesn'?t (?:matter|apply)|isn'?t happening
    """),
    drafting=Phrases("""
        write|draft|compose|rewrite|reword|edit|proofread|translate|polish|shorten|fill (?:in|out)|letter|bio|cv
        resume|essay|paragraph|signature|dear|sincerely|regards|invitation|itinerary|template
    """),
)  # fmt: skip
