"""How German asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = (
    "(?:(?:kannst|konntest|wurdest|darfst|magst) du|(?:konnen|konnten|wurden|durfen) sie|du (?:kannst|darfst)"
    "|sie (?:konnen|durfen)|kannste?|darfste)"
)
_WISH = "(?:ich (?:mochte|will|hatte gern),? dass (?:du|sie)|ich bitte (?:dich|sie))"
_NOT_DENIED = r"(?!.*(?:nicht|nich|nie|niemals|keinesfalls) (?:\w+ ){0,2}\w+$|.*\b(?:nichts|kein\w*|eh)\b)"
_SOFTLY = "(?:,? (?:bitte|doch|mal|ma|einfach|auch|wieder|gerne?|also|jetzt|ruhig))*"
_STORE = "(?:gedachtnis|speicher|erinnerung(?:en)?|notizen|daten|hirn|kopf)"
_FORGET = "(?:vergess+en|vergisst)(?: wurdest)?"
_DELETE = "(?:zu )?(?:loe?schen|entfernen|loschst)"
_DROP = "(?:zu )?(?:streichen|nehmen|werfen|verwerfen|radieren|tilgen)"
_KEEP = "(?:zu )?(?:speicher(?:n|st)|merk(?:en|st)|aufbewahren|(?<=gedachtnis )behalten|wissen)"
_NOT = "nicht?(?: mehr| langer| weiter)?(?: im gedachtnis)?"
# Only a request has "bitte" or a word for memory. "Meine PIN vergessen" has lost its "ich habe".
_FRONTED = rf"{_NOT_DENIED}(?!.*\b(?:ha(?:be?|t|st|ben)|soll\w*|muss|will|wie (?:kann|lasst))\b.*(?<!bitte) \w+$)…"

GERMAN = Language(
    hint=Phrases("""
        vergis|vergess|losch|loesch|entfern|streich|nimm|merk|speicher|gedachtnis|aufbewahr|wissen|verwerf
    """, spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:vergiss?|vergessen sie){_SOFTLY} …",
            f"(?:{_CAN}|bitte){_SOFTLY} vergessen(?=,| dass? | w),? …",
            f"{_NOT_DENIED}(?:{_CAN}|bitte|{_WISH}){_SOFTLY} …{_SOFTLY} ?{_FORGET}",
        ],
        Verb.DELETE: [
            f"(?:loe?sche?|entferne?|{_DELETE} sie|ich bitte um (?:die )?loschung){_SOFTLY} …",
            f"{_CAN}{_SOFTLY} {_DELETE},…",
            f"{_NOT_DENIED}(?:{_CAN}|bitte|{_WISH}){_SOFTLY} …{_SOFTLY} ?{_DELETE}",
            f"(?=meine?n? |alles (?:zu|uber)|.* aus \\w+ {_STORE})(?!.*(?:bitte|{_CAN})){_FRONTED} {_DELETE}",
        ],
        Verb.DROP: [
            f"(?:streiche?|nimm|streichen sie|hau|schmei(?:ß|ss)|wirf){_SOFTLY} …(?: raus)?",
            f"{_NOT_DENIED}(?:{_CAN}|bitte|{_WISH}){_SOFTLY} …{_SOFTLY} ?{_DROP}",
            f"{_NOT_DENIED}…raus aus(?:m| deinem| dem) {_STORE}",
        ],
        Verb.KEEP_OUT: [
            f"(?:merke? dir|speichere?){_SOFTLY} …{_SOFTLY} {_NOT}",
            f"(?:merke? dir|speichere?){_SOFTLY} {_NOT},…",
            f"(?=.*bitte)…{_SOFTLY} ?{_NOT} {_KEEP}",
            "(?:(?:musst|brauchst|sollst) du|du (?:musst|brauchst|sollst)|brauchste"
            "|musste|brauchen sie)(?: dir| sich)?"
            f" …{_SOFTLY} ?{_NOT} {_KEEP}",
            f"(?:ich )?(?:will|mochte) nicht?,? dass (?:du|sie)(?: dir| sich)? …(?: weiter\\w*| noch)? {_KEEP}",
            f"hor{_SOFTLY} auf,? dir zu merken,? …",
        ],
    },
    lead=Phrases("""
        bitte|hey|hallo|ok|okay|ach|oh|und|aber|jetzt|also|ubrigens|eigentlich|warte|moment|sorry|noch was|ach ja
        deshalb|ach so|ah|hm+|na|nein|ja|gut|sag mal|du|dann|einfach
        noch etwas|digga|alter|seien sie so gut und|sei so (?:gut|lieb) und|daher
    """),
    tail=Phrases(r"""
        (?<!\w)(?:bitte|danke|jetzt|sofort|wieder|fur immer|endgultig|komplett|ja|ok|okay|wenn (?:moglich|es geht))
    """),
    courtesy=Phrases(f"bitte|{_CAN}|{_WISH}|endgultig|fur immer|danke"),
    polite_question=Phrases(f"{_CAN}|bitte|ja$|ok$|okay$"),
    joint=Phrases("weil|denn|aber|deshalb|also(?= vergiss| losch| bitte)"),
    opener=Phrases(f"{_CAN}|bitte|(?:musst|brauchst) du|brauchste|brauchen sie|^also"),
    governor=Phrases("nicht?|nie|wenn|ob|sagte?|meinte?|^(?:wie|warum|wann)$"),
    of_memory=Phrases(f"""
        aus(?:m| deinem| ihrem| dem| deinen| ihren| deiner| der) {_STORE}|im gedachtnis
        gespeicherten?|(?:mehr|langer|weiter) speichern
        du .*(?:wei(?:ß|ss)t|gespeichert hast|gemerkt hast)|erinnerung(?:en)? an|merke? dir|merken
    """),
    told=Phrases(r"""
        ^(?:(?:an|auf|bei|fur|in|mit|seit|von|zu) )?(?:dass|wo|woher|wohin|wann|we[rnm]|wie(?:viel)?|was|welche\w?) \w.*
        gesagt|erzahlt|erwahnt|uber|infos?
        information(?:en)?|angaben?|tatsache|(?:das|sache) mit|alles zu\w?
        \w*(?:regel|vorgabe|anweisung)|geschichte|eintrag
    """),
    own=Phrases("mein(?:e[mnrs]?)?|unser(?:e[mnrs]?)?"),
    detail=Phrases(r"""
        geburtstag|\w*nummer|passwort|\w*code|\w*adresse|namen?|gehalt|\w*allergie|regel|anweisung|ich|geburtsdatum
        alter|gewicht|kennzeichen|blutgruppe|medikamente?|diagnose|arbeitgeber|\w*allergien|\w+namen?|hochzeitstag
        religion|konfession|herkunft|anschrift|wohnort|iban|einkommen|schulden|kredit|ersparnisse|miete|beruf
        \w*krankheit|erkrankung|schwangerschaft|\w*gro(?:ß|ss)e
        \w+nummern|\w+codes|pin|\w*noten?|hypothek|rente|krankenkasse|staatsangehorigkeit|verletzung|behinderung|\w*job
    """),
    topic=Phrases(r"""
        (?:das|dit|sache|geschichte|streit|zoff) mit\w?|\w*(?:regel|vorgabe|anweisung)
        eintrag|notiz|dir (?:gesagt|erzahlt|gegeben)
        ^(?:dass|wo|wie ?viel|was|welche\w?) (?:\w+ )?(?:ich|mein\w*)
    """),
    assertion=Phrases("ich|wir|er|ist|is|sind|bin|war|hat|habe?|haben|wurde|wird"),
    filler=Phrases("das|es|ist|war|mir|zu|sehr|etwas|ich|dir|sagen|erzahlen|sollen|durfen|geht|dich"),
    afterthought=Phrases(r"warte|moment|ach|eigentlich|gerade|heute|nach \w+ (?:um)?gezogen|hatte"),
    pointer=Phrases("(?:all )?(?:das|dies|es|dit)(?: hier)?|(?:den|diesen) eintrag(?: dazu)?|"),
    just_said=Phrases("""
        (?:das,? )?was ich (?:dir )?(?:gerade|eben|gerade eben) (?:gesagt|geschrieben|erzahlt) habe?
        (?:meine|die) letzte nachricht|dass ich das gesagt habe?
    """),
    shrug=Phrases("vergiss (?:es|das)$|vergessen sie es|(?:kannst du|kannste) vergessen$"),
    everything=Phrases(r"""
        alles(?:,? was (?:du|ich) (?:uber mich |dir )?\w+(?: \w+)?)?(?: uber mich)?|mich|(?:alle )?meine daten
        dein gedachtnis
    """),
    artefact=Phrases(r"""
        \w*termin|erinnerung|wecker|meeting|reservierung|buchung|bestellung|abo|konto|datei(?:en)?|fotos?|e?-?mails
        nachrichten|\w*liste|absatz|satz|zeile|entwurf
        antwort|rezept|kurs
    """),
    place=Phrases(r"aus (?:dem|der|diese[mr]|meine[mr])|von (?:der|meiner) \w*liste|im (?:text|brief|entwurf)"),
    past=Phrases("alte[mnrs]?|fruher(?:e[mnrs]?)?|vorherige[mnrs]?|ehemalige[mnrs]?|bisherige[mnrs]?"),
    broad=Phrases("alles?|und|beide"),
    several=Phrases("beiden?"),
    sweeping=Phrases("alles|samtliche"),
    veto=Phrases(r"""
        au(?:ß|ss)er|bis auf|aber (?:nicht|behalte?)|wenn(?! (?:moglich|es geht))|falls|sobald|morgen|spater|vorerst
        erstmal|diesmal|kurz|fur (?:heute|jetzt|den moment|einen moment)|^(?:blo(?:ß|ss) |ja )?(?:nichts?|nie|niemals)
        (?:vergiss|loe?sche?|entferne?)(?:(?!dass).)* (?:nicht|nie|niemals|keinen fall)(?=\W*$|,| (?:mein|zu|bitte))
        keinen fall|keinesfalls|jemals|vergessen sie (?:(?!dass).)*(?:nicht|nie)
    """),
    framing=Phrases("sagte?|hat (?:gesagt|geschrieben)|schrieb|ubersetze?|beispiel|satz|lied|stell dir vor|immer"),
    retraction=Phrases("scherz|spa(?:ß|ss)|doch nicht"),
    moving_on=Phrases(r"""
        wir \w+|lass uns|stattdessen|lieber|heute|(?:gib|sag|zeig|such|empfiehl) mir|ich will (?:ein\w*|etwas)
        (?:was|welche\w?|wie) .*\?
    """),
    privacy=Phrases(r"""
        privat\w*|personlich|sensibel|vertraulich|geheim|peinlich|unangenehm|hatte .*nicht
        (?:will|mochte) (?:das nicht|nicht(?: mehr)?,? (?:dass|daruber))|niemand\w*|keiner|gespeichert|versehen\w*
        nichts an|datenschutz\w*
        heikel|leichtsinnig|dr?uber reden
    """),
    ending=Phrases("""
        nicht mehr|veraltet|uberholt|verkauft|gekundigt|aufgehort|getrennt
        geheilt|geschieden|abbezahlt|geklart|ausgelaufen
    """),
    staleness=Phrases(r"""
        kein\w* .*mehr|nicht? (?:mehr|langer)|falsch|stimmt nicht|fehler|geirrt
        umgezogen|geandert|gewechselt|gestorben|weil
        vorbei|erledigt|abgesagt|neue[ns]?
    """),
    drafting=Phrases(r"""
        schreibe?n?|entwurf|formuliere?|korrigiere?|ubersetze?|brief|lebenslauf|geehrte\w?|gru(?:ß|ss)en
    """),
)  # fmt: skip
