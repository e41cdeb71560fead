"""How Spanish asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = (
    "(?:(?:tu |usted )?(?:me |l[oa]s? )?(?:puedes|podrias|puede|podria|podes|podis|te importaria)|sirvase|hay que"
    "|(?:tenga la bondad|seria tan amable|ha(?:z|ga)(?:me)? el favor|favor) de"
    "|le (?:solicito|ruego|pido))(?: por favor)?"
)
_WISH = (
    "(?:quiero|necesito|me gustaria|quisiera|prefiero|preferiria|deseo|[tl]e (?:pido|ruego|solicito|agradeceria)"
    r"|seria \w+) (?:que|q)"
)
_IT = "(?:te|me|se)?(?:l[oa]s?)?"
_KEEP = (
    "(?:recuerdes?|recordaras?|(?:guard|conserv|almacen)(?:es?|aras?)|memorices?"
    "|retengas?|te acuerdes|sepas?|tengas guardado)"
)

SPANISH = Language(
    hint=Phrases("""
        ol[vb]id|[bv]orr|elimin|suprim|quit|sac|uerd|record|guard|memori|conserv|almacen|reten|descart|sepa
    """, spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:ol[vb]ida{_IT}|olvide(?:se|l[oa]s?)|olvide(?= usted|.*por favor)|(?<=por favor )olvide"
            f"|{_CAN} olvidar{_IT}|{_WISH} (?:te |se )?olvid(?:es?|aras?))(?: usted)?(?: de)? …",
        ],
        Verb.DELETE: [
            f"(?:(?:[bv]orr[ae]|elimin[ae]|suprim[ae]){_IT}|{_CAN} (?:borrar|eliminar|suprimir){_IT}"
            f"|{_WISH} (?:borr|elimin)(?:es?|aras?))(?: usted)? …",
        ],
        Verb.DROP: [
            f"(?:(?:quita|saca|saque|retir[ae]|descart[ae]|purga|bota|limpia){_IT}|{_CAN} (?:quitar|sacar){_IT}) …",
        ],
        Verb.KEEP_OUT: [
            f"(?:ya )?(?:no (?:quiero|deseo|hace falta|es necesario) (?:que|q)|(?:{_WISH} )?no)(?: l[oa]s?)? {_KEEP} …",
            f"(?:dej[ae]|{_WISH} dej(?:es?|aras?)) de (?:recordar|guardar){_IT} …",
            f"(?:ya )?no (?:tienes que|necesitas|hace falta) (?:recordar|guardar){_IT} …",
        ],
    },
    lead=Phrases("""
        por favor|porfa|oye|hola|bueno|vale|ok|ah|y|pero|ahora|ya|mejor|tambien|ademas|por cierto|en realidad|asi que
        espera|perdon|una cosa|mira|una ultima cosa|disculpa|entonces|pues|eh|gracias|otra cosa|simplemente
        venga|anda|dale|asi q|che|wey|oiga|de paso|(?:hazme|hagame) (?:un |el )?(?:favor|paro) y
    """),
    tail=Phrases(r"""
        (?<!\w)(?:por favor|porfa|gracias|ya|ahora|tambien|para siempre|por completo
        vale|quieres|si puedes|mas|please|pls|porfi|va|po|wey)
    """),
    courtesy=Phrases(f"por favor|porfa|{_CAN}|{_WISH}|para siempre|gracias"),
    polite_question=Phrases(f"{_CAN}|por favor|vale|quieres$"),
    joint=Phrases("porque|ya que|pero|asi (?:que|q)"),
    opener=Phrases("""
        ^asi (?:que|q)|(?:ya )?(?:l[oa]s? )?puedes|(?:olvida|borra|elimina|quita|saca)l[oa]s?
        no l[oa]s? guardes|por favor
    """),
    governor=Phrases("no|nunca|jamas|si|dijo|dice|creo|como|(?:que|y|o)$"),
    of_memory=Phrases("""
        de (?:tu|tus|su|sus|la) (?:memoria|registros?|recuerdos|notas)|de tu (?:cabeza|mente)|de lo que tienes guardado
        (?:que )?(?:sabes|sepas|recuerdas|recuerdes|guardaste|t(?:ienes|enias) (?:guardado|anotado)|tengas)
        recuerdos? (?:de|sobre)
        recuerdo$|recordar|te acuerdes
    """),
    told=Phrases(r"""
        ^(?:(?:en|a|de|con|para|por|desde) )?(?:que|q|a?donde|cuando|quien|cual|como|cuant[oa]s?) \w.*
        lo (?:de|del|que)|dije|conte|mencione|sobre|acerca|informacion|datos?|el hecho|relacionado
        (?:regla|norma|instruccion|tema|asunto|cuestion|historia) del?|aquello|relativo
    """),
    own=Phrases("mis?|nuestr[oa]s?"),
    detail=Phrases(r"""
        cumpleanos|numero|contrasena|clave|codigo|direccion|nombre|correo|telefono|sueldo|salario|alergia|regla
        instruccion|que \w+o|nacimiento|edad|peso|matricula|sangre|sanguineo|medicacion|diagnostico|empresa|alergias
        apellidos?|apodo|aniversario|religion|nacionalidad|orientacion|domicilio
        ciudad|email|dni|pasaporte|iban|ingresos
        hipoteca|deudas?|prestamo|ahorros|alquiler|trabajo|profesion|enfermedad|medicamentos?|embarazo|altura|talla
        cumples?|cedula|documento de identidad|nip|pin|placas?|pension|monto
        dieta|pastillas?|operacion|horario|turno|notas?
    """),
    topic=Phrases("""
        ^(?:sobre|en cuanto a|respecto a)|lo del?|aquello|te (?:dije|conte|pedi|comente)
        regla|norma|instruccion|lo que (?:sabes|tengas)
        (?:ese|este) (?:recuerdo|dato|registro)
    """),
    assertion=Phrases("es|son|era|fue|soy|estoy|esta|estan|tengo|tiene|he|ha|me|se|no|voy|va"),
    filler=Phrases(r"""
        es|era|eso|esto|muy|algo|demasiado|un|poco|tema|asunto|me|da|te|lo|no|(?:decir|contar|haber)\w*|dicho|contado
    """),
    afterthought=Phrases("mejor|espera|en realidad|bueno|acabo de|hoy|(?:mude|mudado|cambie) a|no (?:debi|deberia)"),
    pointer=Phrases("(?:todo )?(?:eso|esto)|(?:es[ea]|est[ea])(?: dato| registro| nota| regla| informacion)?|"),
    just_said=Phrases("""
        lo que (?:te )?acabo de (?:decir|contar|escribir)(?:te)?|(?:mi|el|ese) ultimo mensaje
        lo ultimo(?: que (?:te )?dije)?|que (?:te )?(?:lo dije|dije eso)
    """),
    shrug=Phrases("olvidalo|olvidate$"),
    everything=Phrases(r"""
        todo(?: lo que (?:te )?\w+(?: \w+)?)?(?: (?:sobre|de) mi)?|mi|(?:todos )?mis datos
        (?:toda )?(?:mi informacion|tu memoria)
    """),
    artefact=Phrases("""
        cita|recordatorio|alarma|reunion|reserva|pedido|suscripcion|cuenta|archivos?|fotos?|correos|mensajes|lista
        parrafo|frase|linea|borrador
        respuesta|receta|clase
    """),
    place=Phrases("""
        (?:del|de (?:la|el|este|esta|mis?)) (?:contactos|carta|borrador|texto
        lista|correo|documento|informe|curriculum|cv|firma
        calendario|formulario|mensaje|grupo|parrafo|contrato|anuncio|pie|encabezado|factura|movil
        presupuesto|horario|receta|perfil)|de es(?:t[ea]|[ea])
    """),
    past=Phrases("antigu[oa]s?|viej[oa]s?|anterior(?:es)?|de antes"),
    broad=Phrases("tod[oa]s?|y|mis"),
    several=Phrases("(?:l[oa]s|mis) dos|amb[oa]s|(?:olvida|borra|elimina|quita)l[oa]s"),
    sweeping=Phrases("todo(?: lo|(?= sobre| acerca))"),
    veto=Phrases("""
        excepto|salvo|menos|pero (?:no|conserva|guarda|recuerda)|si(?! puedes)|manana|luego|despues
        por (?:ahora|hoy|un momento|un rato|el momento)|esta vez
    """),
    framing=Phrases("dijo|dice|ha dicho|escribio|traduce|ejemplo|frase|cancion|imagina|siempre"),
    retraction=Phrases("broma|mejor no"),
    moving_on=Phrases(r"""
        vamos|vayamos|iremos|\w+emos|mejor \w+|en su lugar|hoy|esta noche|dame|dime|busca|recomienda\w*
        quiero (?:un|una|algo)|(?:que|cual|como) .*\?
    """),
    privacy=Phrases(r"""
        privad[oa]|privacidad|personal|sensible|intim[oa]|confidencial|secreto|verguenza
        no (?:debi|deberia|queria|quiero (?:que|hablar|recordar))|prefiero que no|por error|asunto tuyo
        no me (?:gusta|siento)|nadie|incomod\w+|me duele|delicado
        cosa mia|seguridad|me da pena|indiscret[oa]
    """),
    ending=Phrases(r"""
        ya no|desactualizad[oa]|vendi|vendid[oa]|vendio|deje|rompimos|fallecio|cure
        divorci\w+|separamos|renuncie|pague|resuelt[oa]
    """),
    staleness=Phrases(r"""
        incorrect[oa]|esta mal|error|mude|mudado|cambi\w+|terminamos|murio|porque|termino|acabo|cancel\w+|nuev[oa]|mas$
        no (?:es cierto|es verdad|hace falta)
    """),
    drafting=Phrases(r"""
        escribe\w*|escribir|redacta\w*|borrador|corrige|traduce|carta|curriculum|estimad[oa]|atentamente
    """),
)  # fmt: skip
