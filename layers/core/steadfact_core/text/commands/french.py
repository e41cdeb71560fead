"""How French asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_PLEASE = "s'?il (?:te|vous) plait|stp|svp"
_CAN_YOU = "(?:peux|pourrais)[- ]tu|(?:pouvez|pourriez)[- ]vous"
_CAN = f"(?:{_CAN_YOU}|tu (?:peux|pourrais)|vous pouvez|merci d[e']|veuillez)(?: (?:{_PLEASE}))? ?"
_WISH = "(?:je (?:veux|voudrais|prefere|souhaite)|j'aimerais) que (?:tu|vous)"

FRENCH = Language(
    hint=Phrases("oubli|effac|supprim|retir|enlev|vire|reten|retien|gard|memoris|enregistr|souvien", spaced=False),
    forms={
        Verb.FORGET: [rf"(?:oubliez?(?:-le)?|{_CAN}oublier|{_WISH} oubli(?:es|iez))\b…"],
        Verb.DELETE: [
            f"(?:(?:efface|supprime)z?(?:-l[ea])?|{_CAN}(?:effacer|supprimer)"
            rf"|{_WISH} (?:effac|supprim)(?:es|iez))\b…",
        ],
        Verb.DROP: [rf"(?:(?:retire|enleve|vire)z?|{_CAN}(?:retirer|enlever))\b…"],
        Verb.KEEP_OUT: [
            r"(?:ne |n')?(?:le )?(?:retiens|retenez|gardez?|memorisez?|enregistrez?) (?:pas|plus)\b…",
            r"je (?:ne )?veux (?:pas|plus) que tu (?:le )?(?:retiennes|gardes|te souviennes de|memorises)\b…",
        ],
    },
    lead=Phrases(f"""
        {_PLEASE}|est-ce que|salut|bon|ok|ah|oh|et|mais|maintenant|aussi|au fait|en fait|finalement|donc|alors|attends
        pardon|dis|d'?ailleurs|bonjour|ecoute|tiens|euh|bref|juste
    """),
    tail=Phrases(rf"""
        (?<!\w)(?:{_PLEASE}|merci|je (?:vous en|t'en) prie|maintenant|aussi|pour de bon|definitivement|completement
        d'accord|ok|si (?:tu peux|possible))
    """),
    courtesy=Phrases(f"""
        {_PLEASE}|{_CAN_YOU}|tu peux|veuillez|{_WISH}|definitivement|merci
    """),
    polite_question=Phrases(f"""
        {_PLEASE}|{_CAN_YOU}|tu (?:peux|pourrais)|vous pouvez|d'accord|ok$
    """),
    joint=Phrases("parce qu[e']?|car|puisque|mais|donc"),
    of_memory=Phrases("""
        (?:de (?:ta|votre|la)|en) memoire|de (?:tes|vos) (?:souvenirs|notes|donnees)
        (?:que )?(?:tu sais|vous savez|tu as (?:retenu|enregistre|note))|souvenirs? (?:de|du|sur)
    """),
    told=Phrases(r"""
        ^(?:que |qu'|ou |quand |qui |quel\w* |comment |combien )\w.*|ce qu[ei]|ai (?:dit|raconte)|concern\w+|a propos
        au sujet|infos?|informations?|le fait|tout sur|^(?:pour qui|d'ou) \w.*|histoire
    """),
    own=Phrases("mon|ma|mes|notre|nos"),
    detail=Phrases("""
        anniversaire|numero|mot de passe|code|adresse|nom|prenom|telephone|salaire|allergie|regle|consigne|que j[e']
        naissance|age|poids|plaque|sanguin|traitement|diagnostic|employeur|allergies|surnom|religion|nationalite
        orientation|coordonnees|ville|e?-?mail|passeport|iban|rib|revenus?|credit|dettes?|epargne|loyer|metier|profession
        maladie|medicaments?|grossesse|taille|pointure
    """),
    topic=Phrases(r"sur|de (?:l'|l[ae])\w*|mon|ma|mes"),
    pointer=Phrases("(?:tout )?(?:ca|cela|ceci)|cette info(?:rmation)?|"),
    just_said=Phrases("""
        ce que je viens d(?:e (?:te |vous )?(?:dire|raconter)|'ecrire)|(?:mon|le|ce) dernier message
        que (?:j'ai|je t'ai) dit ca
    """),
    shrug=Phrases("oubliez?(?: ca|-le)?$"),
    everything=Phrases(r"""
        tout(?: ce que (?:[\w']+ ){1,2}\w+)?(?: (?:sur|de) moi)?|-?moi|(?:toutes )?mes (?:donnees|informations)
        (?:toute )?ta memoire
    """),
    artefact=Phrases("""
        rendez-vous|rdv|rappel|alarme|reunion|reservation|commande|abonnement|compte|fichiers?|photos?|mails|messages
        liste|paragraphe|phrase|ligne|brouillon
    """),
    place=Phrases("""
        (?:du |de (?:la |l'|ce |cet |cette |mon |ma )|dans (?:le |la |l'|ce |cette ))(?:lettre|brouillon|texte|liste
        e?-?mail|document|rapport|cv|signature|agenda|formulaire|message|groupe|contrat|annonce|pied|facture)
        de ce(?:t|tte)?
    """),
    past=Phrases("ancien(?:ne)?s?|vieux|vieille|vieil|precedente?s?|d'avant"),
    broad=Phrases("toute?s?|tous|et|mes"),
    sweeping=Phrases("tout(?: ce|(?= sur))"),
    veto=Phrases("""
        sauf|excepte|a part|mais (?:pas|garde)|si(?! (?:tu peux|possible))|demain|plus tard
        pour (?:l'instant|le moment|aujourd'hui|ce soir|cette fois|une fois)|un instant|deux minutes
        ^(?:pas|jamais|surtout pas|toujours|souvent)
    """),
    framing=Phrases("a (?:dit|ecrit)|traduis|exemple|phrase|chanson|imagine|toujours"),
    retraction=Phrases("plaisante|blague|rigole|en fait non"),
    moving_on=Phrases(r"""
        on (?:va|prend|prendra|part|fait)|\w{3,}ons|plutot|a la place|aujourd'hui|ce soir
        (?:donne|dis|trouve|propose)-moi|je veux (?:un|une|du)|(?:quel\w*|comment|qu'est) .*\?
    """),
    privacy=Phrases(r"""
        privee?|personnel(?:le)?|sensible|intime|confidentiel(?:le)?|secret|genant|aurais (?:pas|jamais) du
        veux (?:pas|plus) (?:qu[e']|en parler|y penser)\w*|prefere (?:pas|que)|par erreur|regarde pas
    """),
    staleness=Phrases("""
        n[e'].*plus|plus (?:vrai|valable|d'actualite|a jour)|perimee?|obsolete|faux|fausse|erreur|demenage|vendue?
        arrete|quitte|change|rompu|morte?|decedee?|parce|car|fini|termine|gueri|annule|plus besoin|divorce|separes?
        rembourse|demissionne
    """),
    drafting=Phrases("ecri(?:s|re|vez)|redige[rz]?|brouillon|corrige|traduis|lettre|cv|madame|cordialement"),
)  # fmt: skip
