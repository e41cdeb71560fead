"""How Italian asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = "(?:puoi|potresti|puo|potrebbe|ti prego di|ti chiedo di)(?: per favore)?"
_WISH = "(?:voglio|vorrei|preferirei) che(?: tu)?"

ITALIAN = Language(
    hint=Phrases("dimentic|scord|cancell|elimin|rimuov|togli|ricord|salv|memorizz", spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:(?:dimentica|scorda)(?:ti|lo|telo)?|{_CAN} (?:dimenticar|scordar)(?:e|ti|lo)"
            rf"|{_WISH} dimentic(?:hi|assi))\b…",
        ],
        Verb.DELETE: [
            f"(?:(?:cancella|elimina|rimuovi)(?:l[oa])?|{_CAN} (?:cancellar|eliminar|rimuover)(?:e|lo)"
            rf"|{_WISH} (?:cancell|elimin)(?:i|assi))\b…",
        ],
        Verb.DROP: [rf"(?:togli(?:l[oa])?|{_CAN} togliere)\b…"],
        Verb.KEEP_OUT: [
            "(?:non (?:ricordar|salvar|memorizzar)(?:e|lo|ti)(?: piu)?"
            r"|non voglio(?: piu)? che(?: tu)? (?:ricordi|memorizzi|salvi)|smetti di ricordare)\b…",
        ],
    },
    lead=Phrases("""
        per favore|per piacere|per cortesia|ti prego|ehi|ciao|senti|ok|ah|e|ma|ora|adesso|anche|anzi|a proposito
        quindi|allora|aspetta|scusa|un'altra cosa|guarda|beh|grazie|pure|comunque
    """),
    tail=Phrases(r"""
        (?<!\w)(?:per favore|per piacere|per cortesia|grazie|ora|adesso|subito|per sempre|del tutto|ok|se puoi)
    """),
    courtesy=Phrases(f"per (?:favore|piacere|cortesia|sempre)|ti prego|{_CAN}|{_WISH}|grazie"),
    polite_question=Phrases(f"{_CAN}|per favore|ok$"),
    joint=Phrases("perche|dato che|visto che|ma|quindi"),
    of_memory=Phrases(r"""
        dalla (?:tua )?memoria|dai tuoi (?:ricordi|dati|appunti)|(?:che )?(?:sai|hai (?:salvato|memorizzato))
        ricord[oi] (?:di|del\w*|su\w*)|non (?:ricordare|memorizzare)
    """),
    told=Phrases(r"""
        ^(?:che|dove|quando|chi|qual|quale|come|quanto|quanti|cosa) \w.*|(?:quello|cio|quel) che
        ho (?:detto|raccontato)|riguard\w+|informazion[ei]|dat[oi]|il fatto|tutto su\w*|^per (?:che|chi) \w.*
        storia d\w+|faccenda
    """),
    own=Phrases("mi[oae]|miei|nostr[oaie]"),
    detail=Phrases(r"""
        compleanno|numero|password|codice|indirizzo|nome|telefono|stipendio|allergia|regola|istruzione|che \w+o
        nascita|eta|peso|targa|sanguigno|farmac[oi]|diagnosi|azienda|allergie|cognome|soprannome|anniversario
        religione|nazionalita|orientamento|recapit[oi]|citta|e?-?mail|passaporto|iban|reddito|debit[oi]|mutuo|risparmi
        affitto|professione|malattia|gravidanza|altezza|taglia
    """),
    topic=Phrases(r"riguard\w+|mi[oae]|miei"),
    pointer=Phrases("(?:tutto )?(?:questo|quello|cio|questa cosa)|"),
    just_said=Phrases("""
        (?:quello|cio|quel) che (?:ti )?ho appena (?:detto|scritto|raccontato)|(?:il mio |l')ultimo messaggio
        che (?:te )?l'ho detto
    """),
    shrug=Phrases("(?:dimentica|scorda)(?:lo|telo)?$"),
    everything=Phrases(r"""
        tutto(?: (?:quello|cio) che (?:(?:ti|ho|hai) ){0,2}\w+)?(?: (?:su )?di me)?|di me|(?:tutti )?i miei dati
        (?:tutta )?la tua memoria
    """),
    artefact=Phrases("""
        appuntamento|promemoria|sveglia|riunione|prenotazione|ordine|abbonamento|account|file|foto|messaggi|lista
        paragrafo|frase|riga|bozza|volo|lezione
    """),
    place=Phrases(r"""
        (?:dal|dalla|dall|da quest[oa])(?: mi[oa])?[ '](?:lettera|bozza|testo|lista|elenco|e?-?mail|documento
        curriculum|cv|firma|calendario|modulo|messaggio|gruppo|contratto|annuncio|fattura)|da quest\w*
    """),
    past=Phrases("vecchi[oae]?|precedent[ei]|di prima"),
    broad=Phrases("tutt[oaie]|e(?= (?:il |la )?mi[oa])|miei|mie"),
    sweeping=Phrases("tutto(?: cio| quello|(?= su| quel))"),
    veto=Phrases("""
        tranne|eccetto|a parte|ma (?:non|tieni|ricorda)|se(?! puoi)|domani|dopo
        per (?:ora|adesso|oggi|stasera|un attimo|un momento|il momento)|stavolta|questa volta|^(?:sempre|spesso|mai)
    """),
    framing=Phrases("ha (?:detto|scritto)|dice|traduci|esempio|frase|canzone|immagina|sempre|lui|lei"),
    retraction=Phrases(r"scherz\w+|anzi no"),
    moving_on=Phrases(r"""
        \w+iamo|invece|oggi|stasera|dammi|dimmi|trova\w*|consiglia\w*|voglio (?:un|una|qualcosa)
        (?:che|cosa|quale?|come) .*\?
    """),
    privacy=Phrases(r"""
        privat[oa]|privacy|personale|sensibile|riservat[oa]|segreto|imbarazz\w+
        non (?:avrei dovuto|dovevo|volevo|voglio (?:piu )?(?:che|parlar\w+))|preferisco (?:che )?non
        per (?:sbaglio|errore)|nessuno|disagio|delicat[oa]|affari (?:miei|tuoi)
    """),
    staleness=Phrases("""
        non .*piu|superat[oa]|sbagliat[oa]|errore|trasferit[oa]|traslocato|vendut[oa]|smesso|lasciat[oai]|cambiat[oa]
        mort[oa]|perche|finit[oa]|annullat[oa]|guarit[oa]|divorziat[oai]|separat[oai]|licenziat[oa]|nuov[oa]
        non (?:e vero|serve)
    """),
    drafting=Phrases("scriv(?:i|imi|ere)|bozza|correggi|traduci|lettera|curriculum|gentile|cordiali"),
)  # fmt: skip
