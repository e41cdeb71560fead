"""How Portuguese asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_CAN = "(?:(?:voce|vc) )?(?:pode|podes|poderia|podia|podias|consegue|da pra)(?: por favor)?"
_WISH = "(?:eu )?(?:quero|preciso|gostaria(?: de)?|queria|prefiro|peco) que(?: (?:voce|vc|tu))?"

PORTUGUESE = Language(
    hint=Phrases("esquec|apag|exclu|delet|remov|elimin|tir[ae]|lembr|guard|salv|memori", spaced=False),
    forms={
        Verb.FORGET: [rf"(?:esquec[ae](?:-[st]e)?|{_CAN} esquecer|{_WISH} esquec(?:as?|esses?))\b…"],
        Verb.DELETE: [
            "(?:apag(?:a|ue)|exclu[ai]|delet[ae]|remov[ae]|elimin[ae]"
            rf"|{_CAN} (?:apagar|excluir|deletar|remover|eliminar)|{_WISH} (?:apagues?|apagasse|exclua|remova))\b…",
        ],
        Verb.DROP: [rf"(?:tir[ae]|{_CAN} tirar)\b…"],
        Verb.KEEP_OUT: [
            "(?:nao (?:quero (?:mais )?que (?:voce )?)?(?:se )?(?:guard(?:es?|a)|salv[ea]|memorizes?|lembres?)"
            r"|nao precisa (?:mais )?(?:lembrar|guardar)|pare de (?:lembrar|guardar))\b…",
        ],
    },
    lead=Phrases("""
        por favor|pfv|pf|ei|oi|ola|olha|bom|ok|ah|e|mas|agora|tambem|alias|na verdade|entao|espera|desculpa|melhor
        outra coisa|so|bem|obrigad[oa]|opa|ne
    """),
    tail=Phrases(r"""
        (?<!\w)(?:por favor|se faz favor|pfv|pf|obrigad[oa]|valeu|agora|tambem|para sempre|de vez|ta|ok|ai|se puder)
    """),
    courtesy=Phrases(f"por favor|faz favor|pfv|{_CAN}|{_WISH}|para sempre|de vez|obrigad[oa]"),
    polite_question=Phrases(f"{_CAN}|por favor|ta$|ok$"),
    joint=Phrases("porque|pois|ja que|mas|entao"),
    of_memory=Phrases("""
        d[ao]s? (?:sua |tua |seus |teus )?(?:memoria|registros|registos)
        (?:que )?(?:voce |vc |tu )?(?:sabes?|guardou|guardaste|salvou)|(?:memorias?|lembrancas?) (?:de|d[ao]|sobre)
    """),
    told=Phrases(r"""
        ^(?:que|onde|quando|quem|qual|como|quanto|o que) \w.*|disse|falei|contei|mencionei|sobre|informac\w+|dados?
        o fac?to|relacionado|aquilo d[aeo]
    """),
    own=Phrases("meus?|minhas?|noss[oa]s?"),
    detail=Phrases(r"""
        aniversario|numero|senha|codigo|endereco|morada|nome|telefone|salario|ordenado|alergia|regra|instrucao
        que (?:eu )?\w+o|nascimento|idade|peso|placa|sanguineo|remedio|diagnostico|empresa|cpf|alergias
        apelido|sobrenome|religiao|nacionalidade|orientacao|cidade|e-?mail|rg|passaporte|iban|pix|renda|dividas?
        financiamento|emprestimo|aluguel|emprego|profissao|doenca|remedios|gravidez|altura|divorcio
    """),
    topic=Phrases("sobre|meus?|minhas?"),
    pointer=Phrases("(?:tudo )?d?(?:isso|isto)|"),
    just_said=Phrases("""
        o que (?:eu )?acabei de (?:te |lhe )?(?:dizer|falar|contar|escrever)|(?:a )?(?:minha )?ultima mensagem
        que (?:eu )?(?:disse|falei) isso
    """),
    shrug=Phrases("esquec[ae](?: isso)?$"),
    everything=Phrases(r"""
        tudo(?: o? ?que (?:\w+ )?\w+)?(?: (?:sobre|de) mim)?|de mim|(?:todos )?(?:os )?meus dados
        (?:toda )?(?:a )?sua memoria
    """),
    artefact=Phrases("""
        consulta|lembrete|alarme|reuniao|reserva|pedido|assinatura|conta|arquivos?|ficheiros?|fotos?|emails|mensagens
        lista|paragrafo|frase|linha|rascunho|luz
    """),
    place=Phrases("""
        (?:d[oa]|dest[ea]|dess[ea])(?: meu| minha)? (?:carta|rascunho|texto|lista|e-?mail|documento|relatorio
        curriculo|assinatura|agenda|formulario|mensagem|grupo|contrato|anuncio|rodape|cabecalho|fatura)|des[st][ea]
    """),
    past=Phrases("antig[oa]s?|velh[oa]s?|anterior(?:es)?"),
    broad=Phrases("tudo|tod[oa]s|e(?= (?:[oa] )?(?:meu|minha))|meus|minhas"),
    sweeping=Phrases("tudo"),
    veto=Phrases("""
        exceto|excepto|menos|mas (?:nao|mantenha|guarde)|(?<!-)se (?:eu|voce|ele|ela)|amanha|depois
        por (?:enquanto|agora|hoje|um momento|um instante)|desta vez
    """),
    framing=Phrases(r"(?<!eu )disse|diz|escreveu|traduz\w*|exemplo|frase|musica|imagin[ae]|sempre|ele|ela"),
    retraction=Phrases("brincadeira|brincando|melhor nao"),
    moving_on=Phrases(r"""
        vamos|vou de|bora|em vez|hoje|me (?:da|de|diga|diz|mostr[ae])|quero (?:um|uma|algo)|(?:que|qual|como) .*\?
    """),
    privacy=Phrases(r"""
        privad[oa]|privacidade|particular|pessoal|sensivel|intim[oa]|confidencial|segredo|vergonha
        nao (?:devia|deveria|queria|quero (?:mais )?(?:que|falar|lembrar|isso))|prefiro que nao|por engano|sem querer
        nao (?:gosto|me sinto)|ninguem|desconfort\w+|delicado
    """),
    staleness=Phrases(r"""
        ja nao|nao .*mais|desatualizad[oa]|errad[oa]|erro|mudei|mudou|vendi|sai|parei|troquei|terminamos|morreu
        faleceu|porque|acabou|terminou|cancel\w+|curad[oa]|divorci\w+|separamos|quitei|nov[oa]
        nao (?:e verdade|precisa)
    """),
    drafting=Phrases(r"""
        escrev[ae]r?|redi[gj]\w+|rascunho|corrij[ae]|traduz[ai]?|carta|curriculo|prezad[oa]|atenciosamente
    """),
)  # fmt: skip
