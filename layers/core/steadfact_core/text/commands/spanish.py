"""How Spanish asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = "(?:me )?(?:puedes|podrias|puede|podria|podes|te importaria)(?: por favor)?"
_WISH = "(?:quiero|necesito|me gustaria|quisiera|prefiero|preferiria|te pido) que"

SPANISH = Language(
    hint=Phrases("olvid|borr|elimin|suprim|quit|sac|recuerd|record|guard|memori", spaced=False),
    forms={
        Verb.FORGET: [
            f"(?:olvida(?:te|lo)?|olvide(?:se)?(?=.*por favor)|(?<=por favor )olvide|{_CAN} olvidar(?:te|lo)?"
            rf"|{_WISH} (?:te )?olvid(?:es|aras))\b(?: de\b)?…",
        ],
        Verb.DELETE: [
            f"(?:(?:borra|elimina|suprime)(?:lo|la|me)?|borre|elimine|{_CAN} (?:borrar|eliminar|suprimir)(?:lo)?"
            rf"|{_WISH} (?:borr|elimin)(?:es|aras))\b…",
        ],
        Verb.DROP: [rf"(?:quita|saca|{_CAN} (?:quitar|sacar))\b…"],
        Verb.KEEP_OUT: [
            "(?:(?:ya )?no (?:lo )?(?:(?:quiero|hace falta) que )?(?:recuerdes|guardes|memorices)"
            r"|deja de (?:recordar|guardar))\b…",
        ],
    },
    lead=Phrases("""
        por favor|porfa|oye|hola|bueno|vale|ok|ah|y|pero|ahora|ya|mejor|tambien|ademas|por cierto|en realidad|asi que
        espera|perdon|una cosa|mira|una ultima cosa|disculpa|entonces|pues|eh|gracias|otra cosa|simplemente
    """),
    tail=Phrases(r"""
        (?<!\w)(?:por favor|porfa|gracias|ya|ahora|tambien|para siempre|por completo|vale|quieres|si puedes)
    """),
    courtesy=Phrases(f"por favor|porfa|{_CAN}|{_WISH}|para siempre|gracias"),
    polite_question=Phrases(f"{_CAN}|por favor|vale|quieres$"),
    joint=Phrases("porque|ya que|pero|asi que"),
    of_memory=Phrases("""
        de (?:tu|tus|su|la) (?:memoria|registros?|recuerdos|notas)
        (?:que )?(?:sabes|sepas|recuerdas|guardaste|tienes guardado|tengas)|recuerdos? (?:de|sobre)
    """),
    told=Phrases(r"""
        ^(?:que|donde|cuando|quien|cual|como|cuanto|cuantos|(?:en|a|de|con|para) (?:que|quien|donde)) \w.*
        lo (?:de|del|que)|dije|conte|mencione|sobre|acerca|informacion|datos?|el hecho|relacionado
    """),
    own=Phrases("mis?|nuestr[oa]s?"),
    detail=Phrases(r"""
        cumpleanos|numero|contrasena|clave|codigo|direccion|nombre|correo|telefono|sueldo|salario|alergia|regla
        instruccion|que \w+o|nacimiento|edad|peso|matricula|sangre|sanguineo|medicacion|diagnostico|empresa|alergias
        apellidos?|apodo|aniversario|religion|nacionalidad|orientacion|domicilio|ciudad|email|dni|pasaporte|iban|ingresos
        hipoteca|deudas?|prestamo|ahorros|alquiler|trabajo|profesion|enfermedad|medicamentos?|embarazo|altura|talla
    """),
    topic=Phrases("sobre|lo del?|mis?"),
    pointer=Phrases("(?:todo )?(?:eso|esto)|"),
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
    """),
    place=Phrases("""
        (?:del|de (?:la|el|este|esta|mi)) (?:carta|borrador|texto|lista|correo|documento|informe|curriculum|cv|firma
        calendario|formulario|mensaje|grupo|parrafo|contrato|anuncio|pie|encabezado|factura|movil)|de es(?:t[ea]|[ea])
    """),
    past=Phrases("antigu[oa]s?|viej[oa]s?|anterior(?:es)?|de antes"),
    broad=Phrases("tod[oa]s?|y|mis"),
    sweeping=Phrases("todo(?: lo|(?= sobre| acerca))"),
    veto=Phrases("""
        excepto|salvo|menos|pero (?:no|conserva|guarda|recuerda)|si(?! puedes)|manana|luego|despues
        por (?:ahora|hoy|un momento|un rato|el momento)|esta vez
    """),
    framing=Phrases("dijo|dice|escribio|traduce|ejemplo|frase|cancion|imagina|siempre"),
    retraction=Phrases("broma|mejor no"),
    moving_on=Phrases(r"""
        vamos|vayamos|iremos|\w+emos|mejor \w+|en su lugar|hoy|esta noche|dame|dime|busca|recomienda\w*
        quiero (?:un|una|algo)|(?:que|cual|como) .*\?
    """),
    privacy=Phrases(r"""
        privad[oa]|privacidad|personal|sensible|intim[oa]|confidencial|secreto|verguenza
        no (?:debi|deberia|queria|quiero (?:que|hablar|recordar))|prefiero que no|por error|asunto tuyo
        no me (?:gusta|siento)|nadie|incomod\w+|me duele|delicado
    """),
    staleness=Phrases(r"""
        ya no|desactualizad[oa]|incorrect[oa]|esta mal|error|mude|mudado|vendi|vendido|deje|cambie|cambiado|cambio
        rompimos|terminamos|murio|fallecio|porque|termino|acabo|cancel\w+|cure|divorci\w+|separamos|renuncie|pague
        nuev[oa]|no (?:es cierto|es verdad|hace falta)
    """),
    drafting=Phrases(r"""
        escribe\w*|escribir|redacta\w*|borrador|corrige|traduce|carta|curriculum|estimad[oa]|atentamente
    """),
)  # fmt: skip
