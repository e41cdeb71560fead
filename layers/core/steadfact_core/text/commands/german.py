"""How German asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = "(?:(?:kannst|konntest|wurdest) du|(?:konnen|konnten|wurden) sie|du kannst|kannste)"
_WISH = "ich (?:mochte|will|hatte gern),? dass (?:du|sie)"
_NOT_DENIED = r"(?!.*(?:nicht|nie|niemals|keinesfalls) \w+$|.*\b(?:nichts|kein\w*)\b)"
_DELETE = "(?:loe?schen|entfernen)"

GERMAN = Language(
    hint=Phrases("vergiss|vergess|losch|loesch|entfern|streich|nimm|merk|speicher", spaced=False),
    forms={
        Verb.FORGET: [
            r"(?:vergiss|vergessen sie)\b(?:,? (?:bitte|doch|mal|einfach|auch))*…",
            f"(?:{_CAN}|bitte)(?: bitte)? vergessen,…",
            f"{_NOT_DENIED}(?:{_CAN}|bitte|{_WISH})(?: bitte)? …(?: bitte| wieder| einfach)* (?:vergessen|vergisst)",
        ],
        Verb.DELETE: [
            rf"(?:loe?sche?|entferne?|{_DELETE} sie)\b(?:,? (?:bitte|doch|mal|einfach|auch))*…",
            f"{_CAN}(?: bitte)? {_DELETE},…",
            f"{_NOT_DENIED}(?:{_CAN}|bitte|{_WISH})(?: bitte)? …(?: bitte| wieder| einfach)* (?:{_DELETE}|loschst)",
            f"{_NOT_DENIED}(?=meine?n? |alles (?:zu|uber)|.* bitte )…(?: bitte)? {_DELETE}",
        ],
        Verb.DROP: [r"(?:streiche?|nimm)\b…"],
        Verb.KEEP_OUT: [
            "(?:merke? dir|speichere?)(?: bitte)? …(?: bitte)? nicht(?: mehr)?",
            "(?:merke? dir|speichere?)(?: bitte)? nicht(?: mehr)?,…",
            "(?=.*bitte)…(?: bitte)? nicht?(?: mehr)? (?:speichern|merken)",
        ],
    },
    lead=Phrases("""
        bitte|hey|hallo|ok|okay|ach|oh|und|aber|jetzt|also|ubrigens|eigentlich|warte|moment|sorry|noch was|ach ja
        deshalb|ach so|ah|hm+|na|nein|ja|gut|sag mal|du|dann|einfach
    """),
    tail=Phrases(r"""
        (?<!\w)(?:bitte|danke|jetzt|sofort|wieder|fur immer|endgultig|komplett|ja|ok|okay|wenn (?:moglich|es geht))
    """),
    courtesy=Phrases(f"bitte|{_CAN}|{_WISH}|endgultig|fur immer|danke"),
    polite_question=Phrases(f"{_CAN}|bitte|ja$|ok$|okay$"),
    joint=Phrases("weil|denn|aber|deshalb"),
    of_memory=Phrases("""
        aus (?:deinem|ihrem|dem|deinen|deiner) (?:gedachtnis|speicher|erinnerung(?:en)?|notizen|daten)
        du .*(?:wei(?:ß|ss)t|gespeichert hast|gemerkt hast)|erinnerung(?:en)? an|merke? dir
    """),
    told=Phrases(r"""
        ^(?:dass|wo|woher|wann|we[rnm]|wie|was|welche\w?) \w.*|gesagt|erzahlt|erwahnt|uber|infos?
        information(?:en)?|angaben?|tatsache|(?:das|sache) mit|alles zu\w?
    """),
    own=Phrases("mein(?:e[mnrs]?)?|unser(?:e[mnrs]?)?"),
    detail=Phrases(r"""
        geburtstag|\w*nummer|passwort|\w*code|\w*adresse|namen?|gehalt|\w*allergie|regel|anweisung|ich|geburtsdatum
        alter|gewicht|kennzeichen|blutgruppe|medikamente?|diagnose|arbeitgeber|\w*allergien|\w+namen?|hochzeitstag
        religion|konfession|herkunft|anschrift|wohnort|iban|einkommen|schulden|kredit|ersparnisse|miete|beruf
        \w*krankheit|erkrankung|schwangerschaft|\w*gro(?:ß|ss)e
    """),
    topic=Phrases(r"uber|von|mit|mein\w*"),
    pointer=Phrases("(?:all )?(?:das|dies|es)(?: hier)?"),
    just_said=Phrases("""
        (?:das,? )?was ich (?:dir )?(?:gerade|eben|gerade eben) (?:gesagt|geschrieben|erzahlt) habe?
        (?:meine|die) letzte nachricht|dass ich das gesagt habe?
    """),
    shrug=Phrases("vergiss (?:es|das)$|vergessen sie es"),
    everything=Phrases(r"""
        alles(?:,? was (?:du|ich) (?:uber mich |dir )?\w+(?: \w+)?)?(?: uber mich)?|mich|(?:alle )?meine daten
        dein gedachtnis
    """),
    artefact=Phrases(r"""
        \w*termin|erinnerung|wecker|meeting|reservierung|buchung|bestellung|abo|konto|datei(?:en)?|fotos?|e?-?mails
        nachrichten|\w*liste|absatz|satz|zeile|entwurf
    """),
    place=Phrases(r"aus (?:dem|der|diese[mr]|meine[mr])|von (?:der|meiner) \w*liste|im (?:text|brief|entwurf)"),
    past=Phrases("alte[mnrs]?|fruher(?:e[mnrs]?)?|vorherige[mnrs]?|ehemalige[mnrs]?|bisherige[mnrs]?"),
    broad=Phrases("alles?|und|beide"),
    sweeping=Phrases("alles"),
    veto=Phrases(r"""
        au(?:ß|ss)er|bis auf|aber (?:nicht|behalte?)|wenn(?! (?:moglich|es geht))|falls|sobald|morgen|spater|vorerst
        erstmal|diesmal|kurz|fur (?:heute|jetzt|den moment|einen moment)|^(?:blo(?:ß|ss) |ja )?(?:nichts?|nie|niemals)
        (?:vergiss|loe?sche?|entferne?)(?:(?!dass).)* (?:nicht|nie|niemals|keinen fall)(?=\W*$|,| (?:mein|zu|bitte))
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
    """),
    staleness=Phrases(r"""
        nicht mehr|kein\w* .*mehr|veraltet|falsch|stimmt nicht|fehler|umgezogen|verkauft|gekundigt|aufgehort|geandert
        gewechselt|getrennt|gestorben|weil|vorbei|erledigt|geheilt|abgesagt|geschieden|abbezahlt|neue[ns]?|uberholt
    """),
    drafting=Phrases(r"""
        schreibe?n?|entwurf|formuliere?|korrigiere?|ubersetze?|brief|lebenslauf|geehrte\w?|gru(?:ß|ss)en
    """),
)  # fmt: skip
