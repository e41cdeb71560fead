"""How Portuguese asks to forget."""

from steadfact_core.text.commands.language import Language, Phrases, Verb

_YOU = "(?:voce|vc|tu|[oa] senhora?)"
_CAN = (
    f"(?:(?:{_YOU} )?(?:pode|podes|poderia|podia|podias|consegue)|(?:da pra|tem como|seria bom)(?: {_YOU})?|queira"
    "|(?:fa(?:z|ca)(?: o)? favor|importa-se) de|favor)(?: por favor)?"
)
_WISH = f"(?:eu )?(?:quero|preciso|gostaria(?: de)?|queria|prefiro|peco(?:-lhe|-te)?|agradeco) (?:que|q)(?: {_YOU})?"
_IT = "(?:-l?[oa]s?)?"
_KEEP = "(?:guard(?:es?|a)|salv[ea]|memorizes?|lembres?|armazen[ae]|conserves?|saibas?)"

PORTUGUESE = Language(
    hint=Phrases("""
        esq[ue]{2}|apag|exclu|delet|remov|elimin|tir[ae]|lembr|guard|salv|memori|armazen|conserv|descart|saib
    """, spaced=False),
    forms={
        Verb.FORGET: [f"(?:esq(?:ue|eu)[cs][ae](?:-[st]e)?{_IT}|{_CAN} esquecer|{_WISH} esquec(?:as?|esses?)) …"],
        Verb.DELETE: [
            f"(?:(?:apag(?:a|ue)|exclu[ai]|delet[ae]|remov[ae]|elimin[ae]){_IT}"
            f"|{_CAN} (?:apaga|exclui|deleta|remove|elimina)r?{_IT}"
            f"|{_WISH} (?:apagues?|apagasse|exclua|remova|elimine)|solicito a (?:exclusao|eliminacao|remocao)) …",
        ],
        Verb.DROP: [f"(?:tir[ae]|retir[ae]|descart[ae]|limp[ae]|zer[ae]|risque|some com|{_CAN} (?:tirar|retirar)) …"],
        Verb.KEEP_OUT: [
            f"(?:nao (?:quero|pretendo) (?:mais )?que(?: {_YOU})?|(?:{_WISH} )?nao)(?: se| [oa])? {_KEEP}(?: mais)? …",
            "(?:nao precisa(?: mais)?|(?:par[ae]|deix[ae]) de) (?:lembrar|guardar|salvar)(?: mais)? …",
        ],
    },
    lead=Phrases("""
        por favor|pfv|pf|ei|oi|ola|olha|bom|ok|ah|e|mas|agora|tambem|alias|na verdade|entao|espera|desculpa|melhor
        outra coisa|so|bem|obrigad[oa]|opa|ne
        bah|mano|cara|ai|pois|por isso|[oa] senhora?
    """),
    tail=Phrases(r"""
        (?<!\w)(?:por favor|se faz favor|pfv|pf|obrigad[oa]|valeu|agora|tambem
        para sempre|de vez|ta|ok|ai|se puder|viu|blz|k{2,})
    """),
    courtesy=Phrases(f"por favor|faz favor|pfv|{_CAN}|{_WISH}|para sempre|de vez|obrigad[oa]"),
    polite_question=Phrases(f"{_CAN}|por favor|ta$|ok$"),
    joint=Phrases("porque|pois|ja que|mas|entao"),
    opener=Phrases(r"""
        ^entao|pode(?= (?:esquecer|apagar|deletar|tirar)(?: da \w+)?$)
        (?:apaga|deleta)(?= (?:isso )?da memoria$)|eu prefiro
    """),
    governor=Phrases("nao|nunca|se|disse|diz|acho|como|(?:que|e|ou|ele|ela)$"),
    of_memory=Phrases("""
        d[ao]s? (?:sua |tua |seus |teus )?(?:memoria|registros|registos)
        da (?:sua|tua) cabeca|memoria$|lembrar|tem salvo
        (?:que )?(?:voce |vc |tu )?(?:sabes?|guardou|guardaste|salvou)|(?:memorias?|lembrancas?) (?:de|d[ao]|sobre)
    """),
    told=Phrases(r"""
        ^(?:(?:em|pra|para|com|de|desde|a) )?(?:que|q|onde|quando|quem|qual|como|quant[oa]s?|o que) \w.*
        disse|falei|contei|mencionei|sobre|informac\w+|dados?
        o fac?to|relacionado|aquilo d[aeo]
        (?:regra|instrucao|historia|parada|lance|negocio|assunto) d[aeo]s?
    """),
    own=Phrases("meus?|minhas?|noss[oa]s?"),
    detail=Phrases(r"""
        aniversario|numero|senha|codigo|endereco|morada|nome|telefone|salario|ordenado|alergia|regra|instrucao
        que (?:eu )?\w+o|nascimento|idade|peso|placa|sanguineo|remedio|diagnostico|empresa|cpf|alergias
        apelido|sobrenome|religiao|nacionalidade|orientacao|cidade|e-?mail|rg|passaporte|iban|pix|renda|dividas?
        financiamento|emprestimo|aluguel|emprego|profissao|doenca|remedios|gravidez|altura|divorcio
        nif|contribuinte|pensao|valor|poupanca|dieta|cirurgia|tratamento|horario|igreja|time
    """),
    topic=Phrases("""
        ^(?:sobre|quanto a|tudo (?:o )?que)|aquel[ea]|lance|regra|instrucao|(?:te|eu) (?:disse|falei|contei)
        ess[ea] (?:memoria|registro|nota|informacao)
    """),
    assertion=Phrases(r"eu|e|era|foi|sou|estou|to|esta|ta|tenho|tem|vou|vai|nao|\w{3,}(?:ei|ou)"),
    filler=Phrases("e|era|isso|isto|muito|meio|demais|assunto|eu|te|ter|dito|falado|contado|falar|contar"),
    afterthought=Phrases("alias|na verdade|espera|melhor|acabei de|hoje|mudei pa?ra|nao (?:devia|deveria)"),
    pointer=Phrases("(?:tudo )?d?(?:isso|isto)(?: dai)?|ess[ea](?: registr?o| nota| informacao| dado| regra)?|"),
    just_said=Phrases("""
        o que (?:eu )?acabei de (?:te |lhe )?(?:dizer|falar|contar|escrever)|(?:a )?(?:minha )?ultima mensagem
        que (?:eu )?(?:disse|falei) isso
    """),
    shrug=Phrases("esquec[ae](?: isso)?$|pode esquecer$"),
    everything=Phrases(r"""
        tudo(?: o? ?que (?:\w+ )?\w+)?(?: (?:sobre|de) mim)?|de mim|(?:todos )?(?:os )?meus dados
        (?:toda )?(?:a )?sua memoria
    """),
    artefact=Phrases("""
        consulta|lembrete|alarme|reuniao|reserva|pedido|assinatura|conta|arquivos?|ficheiros?|fotos?|emails|mensagens
        lista|paragrafo|frase|linha|rascunho|luz
        resposta|receita|aula
    """),
    place=Phrases("""
        (?:d[oa]s?|dest[ea]|dess[ea])(?: meus?| minha)? (?:contac?tos|carta
        rascunho|texto|lista|e-?mail|documento|relatorio
        curriculo|assinatura|agenda|formulario|mensagem|grupo|contrato|anuncio|rodape|cabecalho|fatura)|des[st][ea]
    """),
    past=Phrases("antig[oa]s?|velh[oa]s?|anterior(?:es)?"),
    broad=Phrases("tudo|tod[oa]s|e(?= (?:[oa] )?(?:meu|minha))|meus|minhas"),
    several=Phrases("(?:os|meus) dois|(?:as|minhas) duas|amb[oa]s"),
    sweeping=Phrases("tudo"),
    veto=Phrases(r"""
        exceto|excepto|menos|mas (?:nao|mantenha|guarde)|(?<!-)se (?:eu|voce|ele|ela)|amanha|depois
        por (?:enquanto|agora|hoje|um momento|um instante)|desta vez
        (?:apaga|esquece|deleta) (?:(?!que ).)* nao(?: visse| viu| hein)?(?=\W*$)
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
        perigoso|assunto de familia
    """),
    ending=Phrases(r"""
        ja nao|desatualizad[oa]|vendi|parei|desisti|terminamos|faleceu|curad[oa]|divorci\w+|separamos|quitei
    """),
    staleness=Phrases(r"""
        nao .*mais|errad[oa]|erro|engano|mudei|mudou|sai|troquei|morreu|porque|acabou|terminou|cancel\w+|nov[oa]
        nao (?:e verdade|precisa)
    """),
    drafting=Phrases(r"""
        escrev[ae]r?|redi[gj]\w+|rascunho|corrij[ae]|traduz[ai]?|carta|curriculo|prezad[oa]|atenciosamente
    """),
)  # fmt: skip
