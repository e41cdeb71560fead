"""How Italian asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = (
    "(?:(?:l[oa] |mi )?(?:puoi|potresti|puo|potrebbe)|(?:(?:ti|la) prego|(?:ti|le) chiedo|ti va) di|voglia|provveda a)"
    "(?: per favore| pure| anche)?"
)
_WISH = "(?:(?:voglio|vorrei|preferirei|preferisco|gradirei|desidero) che|(?:le|ti) sarei grat[oa] se)(?: tu| lei)?"
_IT = "(?:ti|mi|(?:te)?l[oaie]|tene)?"
_KEEP = "(?:(?:ricord|memorizz|salv|conserv)(?:i|ass[ie])|tenga|tieni|tenessi|sappia)"

ITALIAN = Language(
    hint=Phrases("dimen?t|scord|cancell|elimin|rimuov|togli|ricord|salv|memori|conserv|ten[eg]|sappia", spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:(?:dimentica|scorda){_IT}|(?:l[oa] )?dimentichi(?=.*(?:pure|per (?:favore|cortesia)))|si scordi"
            f"|(?:(?<=favore )|(?<=cortesia ))dimentichi|{_CAN} (?:dimenticar|scordar)e?{_IT}"
            f"|{_WISH} (?:dimentichi|(?:dimentic|scord)ass[ie]))(?: pure)? …",
        ],
        Verb.DELETE: [
            f"(?:(?:cancella|elimina|rimuovi){_IT}|cancelli|elimini|rimuova"
            f"|{_CAN} (?:cancellar|eliminar|rimuover)e?{_IT}"
            f"|{_WISH} (?:cancell|elimin)(?:i|ass[ie])|chiedo la cancellazione)(?: pure)? …",
        ],
        Verb.DROP: [f"(?:(?:togli|leva){_IT}|tolga|fai sparire|via(?=.* dalla)|{_CAN} (?:toglier|levar)e?{_IT}) …"],
        Verb.KEEP_OUT: [
            f"(?:non (?:ricordar|salvar|memorizzar|conservar|tener(?=.* in memoria))e?{_IT}|smetti di ricordare"
            f"|(?:non (?:voglio|desidero|serve)(?: piu)? che(?: tu| lei)?|{_WISH} non)(?: te)?(?: l[oa])? {_KEEP}"
            f"|non (?:serve|c'e bisogno di)(?: piu)? ricordare?{_IT})(?: piu)? …",
        ],
    },
    lead=Phrases("""
        per favore|per piacere|per cortesia|ti prego|ehi|ciao|senti|ok|ah|e|ma|ora|adesso|anche|anzi|a proposito
        quindi|allora|aspetta|scusa|un'altra cosa|guarda|beh|grazie|pure|comunque
        oddio|dai|percio|ecco|buonasera|buongiorno|oh
    """),
    tail=Phrases(r"""
        (?<!\w)(?:per favore|per piacere|per cortesia|grazie|ora|adesso|subito|per sempre|del tutto|ok|se puoi|pls|pure)
    """),
    courtesy=Phrases(f"per (?:favore|piacere|cortesia|sempre)|ti prego|{_CAN}|{_WISH}|grazie"),
    polite_question=Phrases(f"{_CAN}|per favore|ok$"),
    joint=Phrases("perche|dato che|visto che|ma|quindi|percio"),
    opener=Phrases("""
        ^(?:quindi|percio)|(?:l[oa] )?puoi|(?:dimentica|cancella|elimina|rimuovi|togli)l[oaie]
        non tenerl[oa]|preferi(?:sco|rei)
    """),
    governor=Phrases("non|mai|se|detto|dice|credo|penso|come|(?:che|o)$"),
    of_memory=Phrases(r"""
        (?:dalla (?:tua |sua )?|in )memoria|dai (?:[ts]uoi (?:ricordi|dati|appunti|archivi)|ricordi)|ricordo$
        (?:che )?(?:sai|hai (?:salvato|memorizzato))
        ricord[oi] (?:di|del\w*|su\w*)|non (?:ricordare|memorizzare|ricordassi)|te lo ricordi
    """),
    told=Phrases(r"""
        ^(?:(?:in|a|di|da|con|per) )?(?:che|dove|quando|chi|qual[ei]?|come|quant[oaie]|cosa) \w.*
        (?:quello|cio|quel) che
        ho (?:detto|raccontato)|riguard\w+|informazion[ei]|dat[oi]|il fatto|tutto su\w*
        storia d\w+|faccenda
        vicenda|questione|(?:regola|istruzione) (?:su|d)\w+
    """),
    own=Phrases("mi[oae]|miei|nostr[oaie]"),
    detail=Phrases(r"""
        compleanno|numero|password|codice|indirizzo|nome|telefono|stipendio|allergia|regola|istruzione|che \w+o
        nascita|eta|peso|targa|sanguigno|farmac[oi]|diagnosi|azienda|allergie|cognome|soprannome|anniversario
        religione|nazionalita|orientamento|recapit[oi]|citta|e?-?mail|passaporto|iban|reddito|debit[oi]|mutuo|risparmi
        affitto|professione|malattia|gravidanza|altezza|taglia
        cellulare|combinazione|matricola|pensione|importo|residenza|dieta|infortunio|intervento|orari|fede|mestiere
    """),
    topic=Phrases(r"""
        ^(?:riguardo|quanto a|a proposito d)\w*|storia|faccenda|vicenda|regola
        ti ho (?:detto|parlato)|(?:dirti|parlarti)
        (?:quel|questo) (?:ricordo|dato)|^quanto \w+o
    """),
    assertion=Phrases("e|era|sono|ho|ha|hanno|abbiamo|mi|si|sto|sta|non"),
    filler=Phrases("e|era|una|cosa|troppo|molto|un|po|questo|sono|dirlo|dirtelo|parlarne|parlartene"),
    afterthought=Phrases("anzi|aspetta|appena|oggi|trasferit[oa] a|non (?:avrei dovuto|dovevo)"),
    pointer=Phrases("""
        (?:tutto )?(?:questo|quello|cio|questa cosa)|quel
        (?:quel|quest[oa]|quella) (?:dato|nota|informazione)|tutti e due|
    """),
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
        risposta|ricetta
    """),
    place=Phrases(r"""
        (?:dal|dalla|dall|da quest[oa])(?: mi[oa])?[ '](?:lettera|bozza|testo|lista|elenco|e?-?mail|documento
        curriculum|cv|firma|calendario|modulo|messaggio|gruppo|contratto|annuncio|fattura)|da quest\w*
    """),
    past=Phrases("vecchi[oae]?|precedent[ei]|di prima"),
    broad=Phrases("tutt[oaie]|e(?= (?:il |la )?mi[oa])|miei|mie"),
    several=Phrases("entramb[ie]|tutt[ie] e due|(?:dimentica|cancella|elimina)l[ie]"),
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
    ending=Phrases(r"""
        superat[oa]|vendut[oa]|smesso|guarit[oa]|divorziat[oai]|separat[oai]
        licenziat[oa]|risolt[oa]|non (?:\w+ ){1,3}piu
    """),
    staleness=Phrases("""
        non .*piu|sbagliat[oa]|errore|equivoco|trasferit[oa]|traslocato|lasciat[oai]|cambi(?:o|at[oa])|mort[oa]|perche
        finit[oa]|annullat[oa]|nuov[oa]|non (?:e vero|serve)
    """),
    drafting=Phrases("scriv(?:i|imi|ere)|bozza|correggi|traduci|lettera|curriculum|gentile|cordiali"),
)  # fmt: skip
