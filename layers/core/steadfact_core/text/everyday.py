"""Words that come up in any talk. They say how a fact is held ("live", "take", "salary"), and alone give none away."""

FILLERS = """
    ok okay yes yeah sure noted done thanks thank please now still well oh hi hello given since longer anymore
    el la los las un una unos de del al en y o que con por para mi mis tu tus su sus yo es soy eres son estoy esta ya
    se lo le les como pero muy si sin
    une des du au aux et ou qui dans sur avec pour par mon ma mes ton ta tes votre vos je j d l tu vous est suis ai
    avez pas ne ce cette
    der die das den dem ein eine einen einem einer und oder mit von zu zum zur bei aus auf fur mein meine meinen meiner
    meinem dein deine deinen deiner ich sie ihr ihre ist bin bist sind habe hast nicht dass auch seit
    os um uma da dos em na nos nas com meu minha seu sua teu eu voce sou estou nao e
    il gli uno di della dei nel nella per che mio mia tuo tua io sono sei ho hai non
"""
"""The function words of other languages than English, and what is said out of politeness."""

SPACED = """
    able accept account act active activity actual actually add address advice afternoon age ago agree ahead air allow
    almost alone along already always amount another answer anyone anything apartment app appointment area around
    arrive article ask aunt autumn available avoid away baby back bad bag ball band bank bar base basic beach bed begin
    believe best better between big bike bill birthday bit black blue board boat body book born boss box boy boyfriend
    brand break breakfast brief bring brother brown budget build bus business busy buy call car card care carry case
    cat catch cause centre certain chair chance change channel charge chat cheap check child choice choose city class
    clean clear client close club coach code coffee cold colleague college colour com come common company complete
    computer condition contact continue cook cool copy correct cost count country couple course cousin cover create
    current currently customer cut daily data date daughter day deal decide deep default degree design desk detail
    diagnose diagnosed diet different dinner direct doctor document dog door dose down draft draw dress drink drive
    drop due early earn easy eat either else email end enjoy enough even evening event every everyone everything exact
    example expect experience explain eye face fact fair fall family fan far fast father favourite feel few field
    figure file fill film final find fine finish fire first fit fix flat flight floor fly focus follow food foot forget
    form format former forward free fresh friend front fruit full fun future game garden general get gift girl
    girlfriend give glass gmail go goal good great green ground group grow guess guy hair half hand handle happen happy
    hard hate head health hear heart heavy help high history hit hobby hold holiday home hope hospital hot hotel hour
    house husband idea important include information instead interest issue item job join keep key kind kitchen know
    land language large last late later lead learn least leave left less lesson let letter level life light like likely
    line link list listen little live local long look lose lot love low lunch machine mail main make man manage manager
    many mark market match matter maybe meal mean medication medicine meet meeting member memory mention message middle
    mind minute miss mobile model moment money month monthly morning mostly mother move movie music name near need
    neighbour never new news next nice night normal note nothing number offer office often old once online only open
    option order org outside page paper parent park part partner party pass past pay person personal pet phone photo
    pick picture piece place plan plant play point poor position possible post power practice prefer preference prepare
    present press pretty price print private probably problem process product program project provide public pull push
    put question quick quiet quite rather reach read ready real reason receive recent recently record red regular
    remember remind remove rent reply report request rest restaurant result return review ride right ring road role
    room round routine rule run safe salary save say schedule school sea search season seat second see seem sell send
    serve service set several share shift shop short show side sign simple sister sit site size sleep slow small
    someone something sometimes son song soon sort sound space speak special spend sport spring staff stand start state
    station stay step stop store story street strong student study stuff style subject suffer suggest summer sun
    support switch system table take talk task tea teach team tell term test text thing think ticket time today together
    tomorrow tonight tool top topic total touch town track train travel tree trip true try turn twice type uncle
    understand unit university until update use user usual usually value version video view visit voice wait wake walk
    wall want warm watch water way wear weather week weekday weekend weekly weight white whole wife win window winter
    wish without woman wonder word work world worry write wrong year yesterday yet young
    diagnosis disease illness pill
    one two three four five six seven eight nine ten eleven twelve hundred thousand
    monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december

    vivo vives vive tengo tienes tiene trabajo trabajas tomo tomas gusta llamo llama prefiero quiero casa ciudad nombre
    direccion numero dia dias noche semana ano anos siempre nunca ahora cada todo todos hermana hermano madre padre
    habite habites habitez vis travaille travailles prends aime appelle prefere veux maison ville nom adresse jour jours
    soir semaine ans toujours jamais maintenant chaque tout tous soeur frere mere pere
    wohne wohnst wohnt lebe arbeite arbeitest arbeit nehme mag heisse heisst haus stadt nummer tag abend woche jahr
    jahre immer nie jetzt jeden alle schwester bruder mutter vater
    moro mora tenho tem trabalho trabalha gosto chamo chama prefiro quero cidade nome endereco noite sempre agora irma
    irmao mae pai
    abito abiti vivi lavoro lavori prendo piace chiamo chiama preferisco voglio citta indirizzo giorno sera settimana
    anno anni mai adesso ogni tutto sorella fratello
"""

UNSPACED = """
    住 吃 喝 养 叫 爱 用 开 买 得 患 做 当 想 要 会 能 去 来 说 看 岁 年 月 日 号 点 每 只 条 件
    喜欢 讨厌 习惯 工作 上班 公司 老板 同事 朋友 名字 地址 电话 手机 号码 邮箱 邮件 生日 工资 月薪 城市 学校 大学 医生
    医院 时间 今天 明天 昨天 每天 早上 上午 中午 下午 晚上 周末 今年 去年 现在 目前 最近 平时 以后 以前 一直 经常 总是
    妈妈 爸爸 姐姐 妹妹 哥哥 弟弟 老婆 老公 妻子 丈夫 儿子 女儿 孩子 家里 一只 两只 一名 一位 一辆 开始 需要 使用 服用
    知道 觉得 记得 记住 忘记 问题 事情 东西 地方 回答 回复 报告 会议 项目 音乐 电影 确诊 非常 比较 不要 不能 不吃
    名前 住所 電話 番号 仕事 会社 毎日 毎朝 毎晩 好 飲 食 飼 働 持 勤
    살아요 살고 삽니다 좋아해요 좋아 먹어요 먹고 다녀요 일해요 이름 주소 전화 번호 회사 매일
"""

UNSPACED_FILLERS = """
    的 了 着 吗 呢 吧 啊 呀 哦 嗯 啦 我 你 您 他 她 它 们 这 那 是 在 有 和 对 也 就 很 个 把 被 给 请 私 僕
    好的 一个 一下 因为 所以 但是 如果 已经 可以 什么 怎么 不再 不 没 没有 谢谢 明白 收到
    저는 나는 제가 내가 있어요 있습니다 있어 입니다 이에요 예요 에서 은 는 을 를 에
"""
