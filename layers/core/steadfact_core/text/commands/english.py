"""How English asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_YOU = "(?:you|u|ya)"
_DONT = "(?:don'?t|do not)"
_KEEP = "(?:remember|store|save|keep|retain|record|memori[sz]e|log|note|hold on ?to|hang on ?to)"
_KEEPING = "(?:remembering|storing|saving|keeping|tracking|holding on ?to|knowing)"

ENGLISH = Language(
    hint=Phrases("""
        forg[eo]?t|unlearn|dele?t|eras|remov|wip|purg|scrub|expung|clear|drop|rid of|scrap|strike|discard|take|scratch
        remember|stor|sav|keep|retain|record|memor|log|note|know|hold|track|gone|hang|lose|bin
        nix|trash|zap|destroy|throw|cut|reset|blank|down
    """, spaced=False),
    forms={
        Verb.FORGET: [
            "(?:forge?t|unlearn|unremember|un-?save|(?<=mind )forgetting)(?: all)?(?: about| abt)? …",
            f"i(?:'?d| would) (?:rather|prefer|like it|appreciate it)(?: it)?(?: if| that)? {_YOU} (?:forgot|forget) …",
            "i(?: want| need|'?d like| would like) … forgotten",
        ],
        Verb.DELETE: [
            "(?:dele?te|erase|remove|wipe(?: out)?|purge|scrub|expunge) …",
            f"(?:would|do) {_YOU} mind (?:deleting|erasing|removing|wiping) …",
            "i(?: want| need|'?d like| would like) … (?:deleted|erased|removed|wiped|gone)(?: from (?:your )?memory)?",
        ],
        Verb.DROP: [
            "(?:clear(?: out)?|drop|get rid of|(?:scrap|scratch|strike)(?! that (?!from|last))|discard|lose|bin) …",
            "get(?=.* out of (?:your|ur) (?:memory|notes|records)) …",
            "(?:nix|trash|zap|destroy|throw (?:away|out)|cut|reset|blank out) …",
            r"take(?= out |.* (?:out|off)\b)(?: out)? …(?: out)?",
        ],
        Verb.KEEP_OUT: [
            f"{_DONT} (?:note|write|jot) … down",
            # "Don't remember where I parked" has only lost its "I".
            f"{_DONT} (?!remember (?!th|any of th|what i'?m))(?:ever )?{_KEEP} …",
            f"(?:please|pls|plz) {_DONT} remember …",
            f"(?:can|could|would) {_YOU} (?:please |pls )?not {_KEEP} …",
            "keep(?=.* (?:out of|off) (?:your|ur) (?:memory|notes|records)) …",
            f"(?:stop|quit) {_KEEPING} …",
            f"(?<=to )no longer {_KEEP} …",
            f"(?:there'?s )?no need (?:for {_YOU} )?to {_KEEP} …",
            f"{_YOU} (?:{_DONT} (?:need|have)|no longer need) to {_KEEP} …",
            f"i (?:{_DONT}|no longer) want {_YOU} (?:to (?:{_KEEP}|know)|{_KEEPING})(?: about)? …",
            f"i(?:'?d| would) (?:rather|prefer)(?: it)?(?: if| that)? {_YOU} (?:didn'?t|not) (?:{_KEEP}|know) …",
            f"i {_DONT} want … (?:remembered|stored|saved|kept|on record|on file|in your memory)",
        ],
    },
    lead=Phrases(f"""
        do(?= (?:please )?(?:forget|delete|erase|remove))
        please|pls|plz|kindly|just|now|also|and|so|but|then|oh|ok|okay|hey|hi|hmm+|um+|well|wait|oops|sorry|right|yes
        yeah|actually|anyway|btw|by the way|one more thing|on second thoughts?|seriously|go ahead and
        do me a favou?r and|permanently|completely|fully|totally|maybe|possibly|assistant
        if {_YOU} (?:can|could|{_DONT} mind)|if possible|(?:can|could) {_YOU}|(?:would|will) {_YOU}|would {_YOU} mind
        {_YOU} (?:can|may|should)|i(?: want| need|'?d like| would like|'?m asking| am asking) {_YOU} to|feel free to
        make sure (?:to|{_YOU})|is it possible (?:for {_YOU} )?to|would {_YOU} be able to|(?:it'?s )?time to
        can i (?:ask|get) {_YOU} to|uh|eh|er|ah|hm|yo|ugh|no|nah|alright|cool|great|thanks|lastly|finally|plus|though
        go on|i think (?:you|u) (?:can|should)|(?:it would|it'd) be (?:great|good|nice) if {_YOU} could
        i(?:'d| would) appreciate it if {_YOU} could|be so (?:kind|good) as to|omg|lol|bro|dude|ngl|tbh
        (?:need|want) {_YOU} to
    """),
    tail=Phrases(rf"""
        (?<!\w)(?:please|pls|plz|thanks|thank {_YOU}|thx|ty|cheers|now|right now|for me|for good|permanently
        completely|entirely|too|as well|ok|okay|asap|immediately|any ?more|any longer|altogether|lol|(?:will|would|can
        could) {_YOU}|all of (?:it|them)|if (?:{_YOU} (?:can|could|would|{_DONT} mind)|possible|that'?s ok(?:ay)?))
    """),
    courtesy=Phrases(f"please|pls|plz|kindly|(?:can|could|would) {_YOU}|{_YOU} to|for good|permanently|thanks"),
    polite_question=Phrases(f"""
        (?:can|could) {_YOU}|(?:would|will) {_YOU} (?:please|kindly|pls|mind|be able|erase|delete)|do {_YOU} mind
        is it possible|can i (?:ask|get)|please|pls|ok|okay|(?:will|would) {_YOU}$
    """),
    joint=Phrases(r"""
        because|'?cause|cos|coz|cuz|bc|since(?= (?:i|we|it|that|he|she|they)\b)|as(?= (?:i|we|it|that)\b)|but|so
        let'?s|we'll|i'll|it'?s|that'?s|(?:i )?shouldn'?t have
        (?<!you )(?<!u )(?:please|pls)(?= (?:forget|delete|erase|wipe|remove|don'?t))|and(?= (?:just|then|also|please
        let'?s|give|tell|show|find|make|book|order|get|help|use|go|focus|plan|listen)\b)
    """),
    of_memory=Phrases(rf"""
        (?:from|out of|in|off) (?:(?:your|ur) (?:\w+ )?(?:memory|memories|records?|notes|database|system|mind|files?)
        memory|what(?:ever)? {_YOU} (?:save|store|keep))|{_YOU}(?:'ve| have)? got (?:on|about)
        (?:{_YOU}(?:'ve| have)?(?: got)?) (?:know|remember|stored|saved|noted|learn(?:ed|t)|recorded|kept|have)
        (?:the|that|this|any|all|your|every) (?:memory|memories) (?:of|about|that|where|on|regarding)
        (?:stored|saved) (?:info|data|facts?)|on (?:file|record)|from the record|out (?:your|ur) memory
        remember(?:ing)?|unlearn|unremember
    """),
    told=Phrases(r"""
        ^(?:where|when|who|whose|what|which|how|why|whether) \w.*|^(?:that )?(?:i|we)(?:'?m|'?ve|'d|'re)? \w.*|the fact
        ^that (?!otherwise|or |and )(?:about|my|our|s?he|they|the|\w+'s|(?:\S+ ){1,3}(?:i|is|are|was|were|has|have|had
        can|will|did|went|got|took|left|lost|quit|broke|\w+s|\w+ed|\w+n'?t)) \w.*|^that \w+ (?:\w+s|\w+ed)$
        i(?:'ve| have| ever| just)? (?:said|told|mentioned|shared|gave|wrote)|(?:everything|anything|all|info
        information|details?|data|stuff|thing|things|bit|part|notes?|records?|entry
        remarks?) (?:about|on|that|saying|regarding
        related|relating|to do with|concerning|of)|(?:mentions?|references?|traces?) (?:of|to)|info|information
        preferences?|(?:everything|anything) .* related
    """),
    own=Phrases(r"my|our|mine|me|(?!it|that|let|s?he'|there|what)\w+'s"),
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
        rule|instruction|setting|stuff|business about|bit$|thing$
    """),
    topic=Phrases("about|regarding|my|our|that i"),
    pointer=Phrases("(?:all |any )?(?:of )?(?:that|this|it)(?: one| info| information| detail| fact)?"),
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
    artefact=Phrases("""
        appointments?|reminders?|alarms?|calendar|events?|meetings?|bookings?|reservations?|orders?|subscriptions?
        account|files?|folders?|photos?|pictures?|videos?|emails|messages|posts?|comments?|tweets?|playlists?|list
        cart|draft|letter|paragraph|sentence|line|section|word|slide|column|row|table|branch|repo|cache|cookies|app
        waiting|laptop|computer|tablet|ipad|(?:phone|drive|disk)$|alerts?|applications?|listing|payment
        (?:facebook|instagram|twitter|tiktok|snapchat|linkedin|tinder|whatsapp)(?: profile| page)?$
    """),
    place=Phrases(r"""
        (?<!i'm )(?<!am )(?<!come )(?:from|out of|off) (?!work|school|college|university|last|when|before|years|\d)\w+
        (?:in|on|at) (?:the|this|that) (?:draft|letter|text|email|form|top|end|bottom|footer|header)
    """),
    past=Phrases("""
        (?<!how )(?<!year-)(?<!year )(?<!years )old|older|previous|former|prior|outdated|past|used to|original
        last(?= (?:address|job|employer|car|number|place|flat|house))
    """),
    broad=Phrases(r"everything|anything|all|any|every|both|and|about|regarding|related|\w+[^\Wsu]s$|\w+ses$"),
    sweeping=Phrases(r"""
        (?:everything|anything|all)(?= (?:about|on|that|i|you|u|related|regarding|concerning|to do)\b)
        all (?:of )?(?:your )?memories (?:of|about)
    """),
    veto=Phrases(rf"""
        except|apart from|other than|aside from|besides|unless|but (?:not|keep|leave|remember|{_DONT})
        (?<!to )(?<!n't )(?<!nt )(?<!not )keep (?:my|the)
        if(?! (?:{_YOU} (?:can|could|would|{_DONT} mind|forgot|forget|didn'?t)|possible|that'?s ok))|in case|^not
        not (?:my|the|yet)
        (?:once|when|after|until) (?:{_YOU}|we|this|that|it|the|i(?:'m| am)? (?:say|tell|ask|done|leave))
        (?:forget|delete|erase|remove|wipe) (?!that |wh)[^,]* (?:tomorrow|later|next (?:week|month))|for (?:now|today
        tonight|the (?:moment|day|night|weekend|time being)|a (?:moment|second|sec|minute|bit|while|day)|once|this)
        this (?:time|once)|temporarily|or (?:not|keep|is|do|does|will|can|are)|again$|one more time
        (?:forget|delete|erase|remove|wipe) [^,]* and (?:you'?re|you'?ll|i'?m|i'?ll)
        what (?!i |{_YOU} )[\w ]+ (?:said|says|thinks?)|i (?:even )?asked$
    """),
    framing=Phrases(r"""
        (?:he|she|they|someone|(?:my|the|a|our) \w+(?: \w+)?|mum|mom|dad) (?:said|says|told me|wrote|writes|asked
        texted|goes)(?! (?:it'?s|it is|i should))
        translate|rephrase|proofread|example|e\.g|phrase|sentence|lyrics?|song|title|quote|subject
        imagine|pretend|suppose|what if|how (?:do|to|can)|i (?:always|often|usually|sometimes|keep|tend)
        every (?:time|day|morning)|todo|to-do|steps?
    """),
    retraction=Phrases(rf"""
        kidding|joking|jk|never ?mind|nvm|scratch that|(?:no|wait|actually),? (?:{_DONT}|keep it|no)(?=\W*$)
        keep it(?=\W*$)|(?:i|he|she) (?:told (?:him|her|them)|said)(?=\W*$)
    """),
    moving_on=Phrases(r"""
        let'?s|let us|we'?ll|we will|we(?:'re| are) (?:going|taking|doing)|i'?ll (?:just |have |take |go )\w*|instead
        today|tonight|(?:what|which|how|where|who)(?:'s| \w+).*\?
        (?:can|could) (?:you|we|i) (?!\w* ?(?:do that|confirm|forget|delete))\w+|^\W*(?:and |just |now |then )*(?:give
        tell|show|find|make|book|order|get|help|use|go|focus|plan|listen|suggest|recommend|try|send|write|pick)
        real (?:problem|issue|question)|i(?: want| need|'d like) (?:a|an|some|something|to (?:try|go|eat|talk))
        must go on
    """),
    privacy=Phrases(rf"""
        private|privacy|personal|sensitive|confidential|secret|embarr?ass\w+|uncomfortable|not comfortable
        your business|(?:shouldn'?t|should not|should never|never should) (?:have|of)|shouldn'?t've|didn'?t mean to
        regret|overshar\w+|tmi|(?:{_DONT}|no longer) (?:want|like) (?:it|that|this|{_YOU}|them|him|her|people|having
        to (?:talk|think|share|be remind)\w*)|rather (?:not|{_YOU})|too much info\w*|between us|off the record
        by (?:mistake|accident)|(?:stored|saved|remembered|on record|on file)|(?:need|needs) to (?:know|remember|keep)
        painful|hurts?|shared?|hate (?:seeing|that|having)|(?<!i )(?<!ll )uses? (?:this|my)|borrows?
        (?:can|might|could|will) (?:see|read)|reads (?:these|this)|work (?:laptop|account|computer|phone)
        (?:nobody|no one|anyone)(?: else)?(?:'s| needs| should| knows| to)|not public|too much|upset\w*|creep\w*|safe
        security|bring(?:ing)? (?:it|that|him|her) up
    """),
    staleness=Phrases(r"""
        any ?more|no longer|outdated|out of date|obsolete|stale|wrong|incorrect
        (?:not|n't) (?:true|right|relevant|needed|accurate)|irrelevant|mistake|moved|moving|sold|quit|left|changed
        changing|stopped|cancell?ed|ended|is over|it'?s over|broke up|split up|divorced|passed away|died
        gave (?:it |that )?up|switched|recovered|expired|resolved|closed|don'?t need|because|healed|better now|cured
        gone|finished|done with|paid (?:it )?off|dropped|retired|resigned|fired|graduated|replaced|got (?:rid|a new)
        have a new|new (?:one|number|job)|fell through|called off|gave up|outgr[eo]w\w*|separated
        not (?:together|current|valid)|never (?:was|happened)|(?:was|is|'s) (?:a )?(?:joke|lie|typo|old)
        made (?:it|that) up|no need|not important|doesn'?t (?:matter|apply)|misdiagnos\w+|negative
    """),
    drafting=Phrases("""
        write|draft|compose|rewrite|reword|edit|proofread|translate|polish|shorten|fill (?:in|out)|letter|bio|cv
        resume|essay|paragraph|signature|dear|sincerely|regards|invitation|itinerary|template
    """),
)  # fmt: skip
