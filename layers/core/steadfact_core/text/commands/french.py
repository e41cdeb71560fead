"""How French asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_PLEASE = "s'?il (?:te|vous) plait|stp|svp"
_CAN_YOU = "(?:peux|pourrais|veux)[- ]tu|(?:pouvez|pourriez|voulez|voudriez)[- ]vous|auriez-vous l'\\w+ d[e']"
_CAN = (
    f"(?:{_CAN_YOU}|tu (?:peux|pourrais)(?:-tu)?|vous pouvez|veuillez|il faut|il faudrait"
    "|(?:merci|je (?:vous|te) (?:prie|demande)|il conviendrait"
    f"|(?:est-ce|c'est) possible) d[e'])(?: (?:{_PLEASE}|bien))? ?"
    "(?:l'|l[ea] |les )?"
)
_WISH = "(?:je (?:veux|voudrais|prefere|prefererais|souhaite)|j'aimerais(?: mieux| bien)?) que (?:tu|vous)"
_IT = "(?:-l[ea]|-les|-moi)?"
_KEEP = (
    "(?:retiens|retenez|retiennes|reteniez|(?:gard|conserv|memoris|enregistr|stock)(?:es?|i?ez)|te souvien(?:s|nes))"
)
_KEEPING = "(?:retenir|garder|conserver|memoriser|te (?:souvenir|rappeler)|t'en souvenir)"

FRENCH = Language(
    hint=Phrases("""
        oubli|effac|supprim|retir|enlev|vire|reten|retien|gard|memoi?r|enregistr|souv|conserv|stock|rappel|zapp
    """, spaced=False),
    forms={
        Verb.FORGET: [f"(?:oubliez?{_IT}|{_CAN}oublier|{_WISH} oubli(?:es|iez))(?: donc)? …"],
        Verb.DELETE: [
            f"(?:(?:efface|supprime)z?{_IT}|{_CAN}(?:effacer|supprimer)|{_WISH} (?:effac|supprim)(?:es|iez)) …",
        ],
        Verb.DROP: [
            f"(?:(?:retire|enleve|vire|ote|raye|zappe)z?{_IT}|sors|{_CAN}(?:retirer|enlever|virer)"
            f"|{_WISH} (?:retir|enlev)(?:es|iez)) …",
        ],
        Verb.KEEP_OUT: [
            f"(?:(?:ne |n')?(?:l[ea] |en )?|{_WISH} (?:ne )?(?:l[ea] )?){_KEEP} (?:pas|plus|rien|aucune trace) …",
            f"je (?:ne )?(?:veux|souhaite) (?:pas|plus) que (?:tu|vous) (?:l[ea] )?{_KEEP} …",
            f"(?:(?:arrete|cesse)z?|(?:pas|plus) (?:la peine|besoin)|inutile) de (?:l[ea] )?{_KEEPING} …",
        ],
    },
    lead=Phrases(f"""
        {_PLEASE}|est-ce que|salut|bon|ok|ah|oh|et|mais|maintenant|aussi|au fait|en fait|finalement|donc|alors|attends
        pardon|dis|d'?ailleurs|bonjour|ecoute|tiens|euh|bref|juste
        bonsoir|du coup|fait que|allez|bah|ben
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
    joint=Phrases("parce qu[e']?|car|puisque|mais|(?<!oublie )donc|du coup|fait que(?= oubl| effa)"),
    opener=Phrases("^(?:donc|du coup)|tu peux|vous pouvez|(?:oublie|efface|supprime)z?-l(?:e|a|es)"),
    governor=Phrases(r"ne|n'\w+|pas|jamais|si|dit|crois|pense|comment|(?:que|et|ou)$"),
    of_memory=Phrases(r"""
        (?:de (?:ta|votre|la)|en) memoire|de (?:tes|vos) (?:souvenirs|notes|donnees|fiches)
        de ta tete|souvenir$|retiens|retenir|memoris\w+|te souv\w+
        (?:que )?(?:tu sais|vous savez|tu as (?:retenu|enregistre|note))|souvenirs? (?:de|du|sur)
    """),
    told=Phrases(r"""
        ^(?:que |qu'|ou |quand |qui |quel\w* |comment |combien )\w.*|ce qu[ei]|ai (?:dit|raconte)|concern\w+|a propos
        au sujet|infos?|informations?|le fait|tout sur|histoire
        ^(?:(?:pour|de|a|avec|dans|chez) (?:qui|quoi|quel\w*)|d'ou) \w.*
        (?:regle|consigne|instruction|affaire) (?:sur|d[eu]s?|avec)
    """),
    own=Phrases("mon|ma|mes|notre|nos"),
    detail=Phrases("""
        anniversaire|numero|mot de passe|code|adresse|nom|prenom|telephone|salaire|allergie|regle|consigne|que j[e']
        naissance|age|poids|plaque|sanguin|traitement|diagnostic|employeur|allergies|surnom|religion|nationalite
        orientation|coordonnees|ville|e?-?mail|passeport|iban|rib|revenus?
        credit|dettes?|epargne|loyer|metier|profession
        maladie|medicaments?|grossesse|taille|pointure
        digicode|anniv|num|pension|retraite|montant|regime|operation|blessure|horaires|origines|mutuelle|opinions
    """),
    topic=Phrases(r"""
        ^(?:quant a|pour ce qui est|a propos|concernant)|histoire|affaire|regle|consigne
        ai (?:dit|parle|raconte)|(?:ce|cette) (?:souvenir|info\w*)
    """),
    assertion=Phrases(r"je|j'\w+|on|nous|il|elle|est|sont|a|ont|etait|va"),
    filler=Phrases("c'est|c'etait|ca|trop|tres|un|peu|je|j|n|ne|te|le|t'en|dire|parler|raconter"),
    afterthought=Phrases("en fait|finalement|attends|viens de|aujourd'hui|demenage a|aurais (?:pas|jamais) du"),
    pointer=Phrases("(?:tout )?(?:ca|cela|ceci)|ce|cette (?:info(?:rmation)?|note|regle)|tous les deux|"),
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
        reponse|recette|cours
    """),
    place=Phrases("""
        (?:du |de (?:la |l'|ce |cet |cette |mon |ma |mes )|dans (?:le |la |l'|ce |cette ))(?:contacts
        lettre|brouillon|texte|liste
        e?-?mail|document|rapport|cv|signature|agenda|formulaire|message|groupe|contrat
        annonce|pied|facture|devis|recette|profil|planning)
        de ce(?:t|tte)?
    """),
    past=Phrases("ancien(?:ne)?s?|vieux|vieille|vieil|precedente?s?|d'avant"),
    broad=Phrases("toute?s?|tous|et|mes"),
    several=Phrases(r"(?:les|mes|nos) deux|\w+-les"),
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
        pas (?:de )?tes affaires|trop de peine|honte
    """),
    ending=Phrases(r"""
        plus (?:vrai|valable|d'actualite|a jour)|perimee?|obsolete|vendue?
        arrete|rompu|decedee?|guerie?|divorce|separes?
        rembourse|demissionne|reglee?|reconcilie\w*
    """),
    staleness=Phrases("""
        n[e'].*plus|faux|fausse|erreur|demenage|quitte|change|morte?|parce|car
        fini|termine|annule|plus (?:besoin|la peine)
    """),
    drafting=Phrases("ecri(?:s|re|vez)|redige[rz]?|brouillon|corrige|traduis|lettre|cv|madame|cordialement"),
)  # fmt: skip
