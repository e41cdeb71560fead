"""Which words are a plain command to forget."""

import pytest

from steadfact_core.text.commands import commands


def lines(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(" | ")]


NAMING = lines("""
    omg forget that i smoke | Need you to forget my salary. | Get my address out of your memory.
    Vergiss, dass Opa Diabetes hat. | Wir sind getrennt, vergiss alles über Tom.
    Do forget about my operation, it is private. | Delete all your memories of Ana. | 把我家里的电话删掉
    Forget my address. | forget my address pls | Please forget that I have diabetes. | FORGET WHERE I LIVE
    Can you forget my salary? | could u delete my phone number? | Would you mind forgetting my birthday?
    Hey, one more thing: forget my employer, thanks! | Forget my gym schedule, I quit last week.
    Forget my address because I moved | I sold it, so forget my car.
    Please forget the Honda. | Delete what I said about my anxiety medication. | Erase everything about my ex.
    I don't want you to remember anything about my ex-husband. | I'd like you to forget my weight, it's private.
    Remove my email from your memory. | Wipe my blood type from memory please | Stop remembering my shoe size.
    Get rid of what you know about my debts. | Take my address out of your memory. | Forget I'm vegan.
    I got a new email: kim@example.org. Forget my city. | Forget my address, will you? | Unlearn my seat preference.
    You can forget my dentist's name now. | I want my home address deleted. | Forget that I don't eat pork.
    If you don't mind, forget my age. | Forget my address and my phone number. | Please don't store my salary.
    I shouldn't have told you about the lawsuit. Erase it. | I'd rather you didn't remember my diagnosis.
    Please forget my address. What's the weather? | Delete the note about my dentist appointment.
    forget my salary its private | Forget how old I am. | Drop the fact that I smoke. | Delete that I'm from Leeds.
    Forget about my knee injury — it's healed and no longer relevant. | No need to remember my wifi name anymore.
    忘掉我的地址。 | 把我的车牌号忘掉吧。
    请清除你记下的我股票账户的信息。 | 请忘记我有糖尿病 | 能不能把我的手机号删掉？
    体重那条给我删了 | 鞋码不用记了 | 和我外公有关的都忘掉 | 麻烦你把我的工资删了，这是隐私 | 帮我把我的生日从记忆里删掉
    忘了我吃素这回事吧 | 我搬家了，把我的地址删掉 | 别再记着我前男友的事了 | 你能忘掉我的住址吗？ | 請刪除我的地址
    Olvida dónde vivo. | Por favor, borra mi dirección. | ¿Puedes olvidar mi número de teléfono? | Olvídate de mi sueldo
    Quiero que olvides que tengo diabetes, es privado. | Elimina de tu memoria lo de mi ex.
    Oublie mon adresse. | Peux-tu effacer mon numéro, s'il te plaît ? | Oublie que j'ai du diabète.
    Merci d'oublier mon salaire. | Supprime ce que je t'ai dit sur mon ex, c'est privé.
    Vergiss meine Adresse. | Bitte vergiss, dass ich Diabetes habe. | Kannst du bitte meine Nummer löschen?
    Lösch mein Gehalt aus deinem Gedächtnis. | Vergiss, wo ich wohne. | Ich möchte, dass du meinen Geburtstag vergisst.
    Vergiss, dass ich nicht schwimmen kann.
    Esquece o meu endereço. | Por favor, apague meu telefone. | Você pode esquecer que eu tenho diabetes?
    Dimentica il mio indirizzo. | Puoi cancellare il mio numero, per favore? | Dimentica che ho il diabete.
    私の住所を忘れてください。 | 糖尿病のことは忘れて。
    電話番号を削除してもらえますか？ | 引っ越したので、住所は忘れて
    내 주소 잊어줘. | 제 전화번호를 삭제해 주세요. | 내가 당뇨가 있다는 거 잊어 줄래? | 이사했으니까 내 주소 지워줘
    Hey, could you please forget that I'm seeing a therapist? I'd rather keep that private.
    Please delete the memory about my divorce. | I'd like you to forget my daughter's school.
    Can you wipe what you have saved about my salary? | Quick favour: forget where I bank.
    Erase my home address from your memory, I'm moving next month. | Please forget my cat's name, she died last week.
    Go ahead and delete everything you know about my brother. | Forget my license plate number, I don't want it stored.
    Forget that I said I was thinking of quitting. | Would you forget my date of birth, please?
    Do me a favor and forget my locker combination. | Please remove my phone number from what you remember.
    Forget about my ex-girlfriend. | Forget which gym I go to. | Forget who my doctor is, I've switched.
    I changed my mind, please forget my political views. | Before we go on, forget my credit score.
    Delete my passport number please. | Can you forget where my kids go to school? It's a privacy thing.
    Please forget my morning routine. | Forget my weekly report preference.
    Forget that I go swimming on Tuesdays after work.
    Forget that I'm allergic to shellfish — turns out I'm not.
    Forget what car I drive. | Please erase the fact that I owe money to my uncle. | Stop keeping track of my weight.
    Forget when I take my pills. | Forget what I do for a living. | pls forget my bf's name lol
    Remove what I told you about my miscarriage. | Please forget I ever mentioned my debt.
    Forget my wife's name and birthday. | Delete my bank account number from memory. | Please delete my saved address.
    Forget my hometown. I'd rather you not know. | Can you delete my salary info? | Also forget my manager's name.
    I need you to forget my Social Security details right away. | One last thing, forget that I take the 7:15 train.
    Please forget that my meeting with the lawyer is tomorrow. | Forget my religion, okay?
    Remove my allergy information. | Please clear my home address from your memory
    Forget everything I told you about my job. | Forget the name of my bank.
    请把我的住址从你的记忆中删除。 | 麻烦忘掉我女儿的学校，谢谢。 | 你可以忘掉我的工资吗？
    对了，把我前女友的事忘了吧。 | 帮我删除关于我病情的记忆。 | 请不要再记得我的生日了。 | 把你记的我的身份证号删掉。
    我不想让你记住我的体重，删掉吧。 | 忘掉我在哪里上班。 | 请忘了我对花生过敏这件事。
    可以把我的车牌号忘掉吗？车已经卖了。 | 删掉你记住的我的家庭住址。 | 关于我离婚的事，请你忘掉。
    我的血型那条记忆删了吧。 | 请把我和我老婆的纪念日忘掉 | 忘记我每天吃什么药吧 | 请你忘掉我儿子在哪上学，这涉及隐私。
    Por favor, olvida dónde trabajo. | ¿Podrías borrar lo que sabes de mi hermana?
    Borra de tu memoria mi fecha de nacimiento. | Olvida que soy vegetariana, ya no lo soy.
    Oye, olvida el nombre de mi médico. | Necesito que borres mi matrícula. | ¿Me puedes borrar mi dirección?
    Olvida cuánto gano, por favor.
    Olvida todo lo relacionado con mi ex.
    S'il te plaît, oublie où j'habite.
    Est-ce que tu peux oublier ma date de naissance ?
    Efface de ta mémoire mon salaire. | Oublie le nom de mon médecin, j'en ai changé.
    Tu peux supprimer ce que tu sais sur ma sœur ?
    Oublie tout ce qui concerne mon divorce. | Pourrais-tu oublier que je suis enceinte ?
    Bitte lösche meine Telefonnummer.
    Kannst du vergessen, wo ich arbeite?
    Vergiss bitte, was ich dir über meine Schwester erzählt habe. | Lösche alles, was du über meinen Ex weißt.
    Vergiss mein Gehalt, das ist privat.
    Könntest du meine Adresse aus deinem Gedächtnis löschen? | Streich meine Blutgruppe aus deinem Gedächtnis.
    Vergiss bitte, welche Medikamente ich nehme.
    Por favor, esqueça onde eu moro. | Apaga da sua memória o meu salário. | Pode esquecer o nome do meu médico?
    Esquece que eu sou casada.
    Quero que você apague tudo sobre meu ex.
    Per favore, dimentica dove abito. | Cancella dalla memoria il mio stipendio.
    Potresti dimenticare il nome del mio medico? | Dimenticati della mia allergia.
    Elimina tutto quello che sai su mia sorella.
    私の年収は忘れてください。 | 娘の学校のことを記憶から消して。 | 私がどこに住んでいるか忘れてくれる？
    悪いけど、元カレのことは全部忘れてほしい。 | 持病の情報を削除してください。プライベートなことなので。
    勤務先を忘れてください、転職したので。 | 車のナンバー、忘れてくれない？
    飲んでいる薬については覚えておかないでください。 | 내 연봉은 잊어 줘. | 제 생년월일을 기억에서 지워 주세요.
    딸 학교 정보 삭제해 줄 수 있어? | 미안한데 전 남친 얘기는 다 잊어줘. | 내가 어디 사는지 잊어버려.
    제가 먹는 약은 잊어 주시겠어요?
    Forget that I take sertraline, it's private and I'm embarrassed.
    shouldnt have told u the storage code, erase it | 收入属于隐私，请从记忆中清除。
    Delete my IBAN. | Erase my ethnicity. | Remove my pronouns. | Delete Anna's number. | pls delte my weight
    Delete everything you've got on Rhys. | Don't keep my birthday on file. | Forget my allergies, all of them.
    Would you erase what you know about Farida? | Forget that Anna went to prison. | paid it off! forget the truck debt
    My son says it is unwise, so please forget which bank I use. | Zap everything you have about my finances.
    忘了我有糖尿病 | 忘了我失眠的事 | 把我的血型忘了 | 删了我的微信号 | 我不吃羊肉那条 忘了吧 | 那个要求可以忘掉了
    查过了不是过敏，把螃蟹过敏那条忘了。 | 把 memory 里我的住址删掉 | 我不希望你保留我的病史。
    Olvida a quién voto. | Elimina mi hipoteca. | Efface mon épargne. | Meine Schulden bitte nicht speichern.
    Merk dir Friedas Geburtstag nicht mehr. | Não quero mais que você guarde que tenho asma. | メアドは忘れて
    Cancella tutto ciò che sai di Ilaria. | 태호에 관해 기억하는 건 전부 지워줘. | 배드민턴 친다는 건 이제 잊어도 돼.
""")

HARMLESS = lines("""
    把招聘启事里我的邮箱删了 | 把通讯稿中的我的电话删掉 | 勉強のことは忘れて、映画について話そう。
    家のことは忘れて、思いきり遊ぼう。 | I do forget my keys.
    Remind me about our anniversary. | Please don't delete my address. | Did you forget my peanut allergy?
    I always forget my wife's birthday. | Forget the Honda, we'll take the train. | Forget the Honda.
    Forget everything. | Forget everything you know about me. | Delete all my data. | Forget what I said.
    Forget everything except my peanut allergy. | Forget my address but keep my email. | Never forget my birthday.
    Don't let me forget to call my dentist. | How could you forget my dog's name? | Will you forget my birthday?
    Forget my address? | Can you delete my address if I ask? | How do I delete my address? | You forgot my allergy.
    Forget it. | Oh forget about it | Forget that, let's do pizza. | Forget my diet, let's order pizza!
    Forget my diet for today. | Forget my budget, what's the best laptop? | Forget my budget. Show me the best one.
    Forget my knee, my back is worse. | forget my diet and order a pizza | Forget that I'm vegan for a moment.
    Remove my address from the letter. | Delete my dentist appointment. | Cancel my gym membership.
    Take my phone number out of the signature. | Remove the peanuts. | Please remove the peanuts. | Clear my calendar.
    Drop my son at school. | Get rid of my headache. | Delete the second paragraph. | Delete my account.
    My sister said, forget my birthday. | He wrote "Hi, forget my address." | Translate: forget my address
    Forget my address. Just kidding! | Delete my address tomorrow. | I often rush, forget my keys and panic.
    Don't remember where I parked. | I don't remember this. | I can't forget my first car. | Don't keep my wife waiting.
    Forget what I said about Friday, make it Monday. | Forgetting my keys is my speciality. | Scratch that.
    Don't forget my address. | Delete my address, not my email. | Should I delete my old address? | Drop it.
    Remove the part about my sister from the speech. | Don't save my seat, we'll sit at the back.
    不要删除我的地址。 | 别忘了我的生日 | 你是不是把我的生日忘了？
    我总是忘记我的密码 | 忘记我的密码了 | 你忘了我对花生过敏吗
    我把我的钥匙忘了 | 别把我的地址删了 | 提醒我一下结婚纪念日。
    忘掉一切 | 除了我的过敏，其他都忘掉 | 把我的地址从信里删掉
    忘掉减肥吧，我们去吃火锅 | 删除我的地址会怎样 | 把我的会议删掉
    我的地址千万不能删 | 算了，忘了吧 | 你把我的地址删了吗
    暂时忘掉我的预算 | 他把我的微信删了 | 别记错我的生日
    我不小心把我的号码删了 | 我的生日你可别忘记 | 你把我的生日忘掉了
    No olvides mi cumpleaños. | ¿Olvidaste mi dirección? | Olvidé mi contraseña. | Olvida el coche, vamos en tren.
    Borra mi dirección de la carta. | Olvida todo menos mi alergia. | No borres mi dirección. | Olvídalo.
    N'oublie pas mon anniversaire. | Oublie pas mon anniversaire. | J'oublie toujours mon code. | Oublie tout.
    Supprime mon adresse de la lettre. | Oublie ma voiture, on prend le train.
    Vergiss meinen Geburtstag nicht. | Vergiss nicht, dass ich Diabetes habe. | Ich habe meine Adresse vergessen.
    Bitte meine Adresse nicht löschen. | Lösch meine Adresse aus dem Brief.
    Vergiss es. | Hast du meinen Namen vergessen?
    Não esqueça meu aniversário. | Esqueci minha senha. | Esquece o carro, vamos de trem. | Apaga a luz.
    Non dimenticare il mio compleanno. | Ho dimenticato il mio codice. | Cancella il mio appuntamento.
    私の誕生日を忘れないで。 | 私の住所を忘れてた。 | 私の住所を忘れてる？
    全部忘れて | 下書きから私の住所を消して | 財布を忘れて、困った
    내 생일 잊지 마. | 내 주소 잊었어? | 내 일정 삭제해 줘 | 초안에서 내 주소 지워줘 | 나는 자꾸 내 비밀번호를 잊어
    Glem adressen min. | Забудь мой адрес.
    Forget my birthday and you're dead. | Forget my name one more time and I'm leaving.
    Forget my sister, she's always late. | Forget my salary, it's the commute that kills me.
    Forget the gym, I'm too tired. | Forget about the dentist, I'll reschedule. | Forget Paris, Rome is nicer.
    Please forget about the budget and just show me the best. | Can you remind me not to forget my pills?
    Can you forget things? | Could you ever forget my birthday? | Can you delete memories?
    Can you actually forget my address or is it permanent? | Delete my Facebook.
    Delete my wife's number from my phone. | Remove my name from the guest list. | Erase my whiteboard.
    Wipe my laptop. | Remove my shoes? | Delete my old emails. | Remove the dog hair from my sofa
    Wipe my kitchen counters. | Delete my 3pm with Sarah. | Remove my sister from the group chat.
    Delete my address in the footer. | Delete the line with my address.
    Forget my allergy, that's what the waiter did. | Forget my keys again, great.
    Don't remember my password, can you help? | Stop reminding me about my pills. | Keep my address in your memory.
    Don't ever delete my address from your memory. | Did you delete my address from your memory?
    I wish I could forget my ex. | Help me forget my ex. | I want to forget my old job.
    I don't want you to forget my allergy. | You can't forget my birthday. | You should never forget my name.
    Make sure you don't forget my dog's name. | No need to remind me about my pills. | Forget my birthday? Never!
    Forget my wife's birthday, me? No way. | Forget the diet, it's my birthday!
    Forget my usual order, I want tea today. | Forget my car, I don't want to drive.
    Forget the train, I've changed my mind. | Forget the gym, I don't want to go. | Forget the party, it's cancelled.
    Forget what my doctor said, I feel fine. | Forget how tired I am, the show must go on.
    Take my daughter out for dinner. | Take my dog out. | Drop what I said and listen | Lose my number.
    Don't keep my dog outside. | Don't save my dinner. | Don't keep my insulin in the freezer.
    Do not store my bike outside | Forget that I asked. | Forget I asked | Please don't forget that I'm vegan.
    Please remember my address. | Delete my number, I told him. | Forget my address, he said.
    别忘了提醒我吃药 | 我忘了我老婆的生日 | 忘掉前任真的好难 | 怎么才能忘掉我的前男友 | 帮我把我的地址从简历里删掉
    帮我取消我的健身卡 | 千万别忘记我对花生过敏 | 忘掉我的预算，给我推荐最好的 | 把我的照片删了 | 我想忘掉我的前女友
    忘记我的生日你就完了 | 你可不能忘了我的生日 | 他忘了我的生日 | 请别删除我的地址 | 请不要忘记我的生日
    我的生日请不要忘记 | 我的地址请勿删除 | 我的地址不需要删除 | 我的地址没必要删掉 | 我的号码他删了 | 我的生日我都忘了
    老公把我的生日都忘了 | 我的地址删了没 | No te olvides de mi cumpleaños. | Siempre olvido mi contraseña.
    Olvida mi dieta, hoy como pizza. | Borra mi cita del lunes.
    Recuérdame mi cita.
    Elimina mi nombre de la lista. | Olvida lo del coche, mejor vamos andando.
    Oublie mon régime, ce soir c'est pizza. | Tu as oublié mon anniversaire ?
    Ne supprime pas mon adresse. | Supprime pas mon adresse. | Efface mon nom de la liste.
    Vergiss meine Diät, heute gibt es Pizza. | Lösch bitte nicht meine Adresse. | Vergiss bloß nicht meine Allergie.
    Du hast meinen Geburtstag vergessen.
    Meine Adresse bitte nicht löschen.
    Vergiss meinen Geburtstag bitte nicht! | Bitte nicht vergessen, dass ich Diabetes habe.
    Não apague meu endereço. | Você esqueceu meu aniversário?
    Apaga meu nome da lista.
    Esquece minha dieta, hoje é pizza.
    Non cancellare il mio indirizzo. | Dimentica la mia dieta, stasera pizza.
    私の住所は消さないで。 | 妻の誕生日をいつも忘れてしまう。 | 私の誕生日、忘れてない？
    ダイエットのことは忘れて、今日はラーメンにしよう。 | 薬を飲むのを忘れて大変だった。 | 私の誕生日を忘れていい？
    アレルギーのことは忘れないでください。 | 내 주소 지우지 마. | 아내 생일을 자꾸 잊어버려. | 내 생일 잊어버렸어?
    다이어트는 잊어, 오늘은 치킨 먹자. | 내 생일 잊으면 안 돼. | 나는 내 비밀번호를 잊어버려
    Please wipe my bike. | Can you delete my Minecraft world? | Delete my yoga class, it's cancelled.
    Wipe my son's console. | Delete my Facebook, I don't want people seeing it. | Delete my browser history.
    Delete that file. | Scrap that draft and start over. | scratch that I'm looking at the bottle it's twenty
    Please don't keep my insulin in the freezer. | Forget the loan. Paying cash. | Forget that restaurant, too dear.
    忘了我的密码 | 忘了我车停哪了 | 忘了我的车牌是多少 | 忘了我还有个会 | 忘了我明天开会的事 | 忘了我对花生过敏啊
    忘了我不吃辣，换一家 | 把我的钥匙忘了 | 把我老婆的生日忘了 | 帮我把我的微博删了 | 忘了我对花生过敏？
    Bitte nichts über Frieda löschen. | Supprime mon numéro de cette annonce. | Apaga meu número desse anúncio.
    Borra mi dirección de este anuncio. | 이 안내문에서 내 번호 지워줘.
""")

BACK = lines("""
    Forget what I just said.
    pls delete that, shouldnt have told you | actually pls delete that, shouldnt have told you
    I shouldn't have said that. Delete it. | Forget I said that | Oops, delete my last message. | Actually, forget that.
    Please don't remember that, it's private. | Forget it, that was too personal. | Erase that from your memory.
    忘掉我刚才说的话 | 刚才那句删掉吧，不该告诉你的 | Olvida lo que acabo de decir. | Oublie ce que je viens de dire.
    Vergiss, was ich gerade gesagt habe. | Esquece o que eu acabei de dizer. | Dimentica quello che ho appena detto.
    今言ったことは忘れて | 방금 한 말 잊어줘
""")


@pytest.mark.parametrize("text", NAMING)
def test_a_plain_command_names_something(text):
    assert any(command.naming for command in commands(text))


@pytest.mark.parametrize("text", HARMLESS)
def test_anything_less_is_no_command(text):
    assert commands(text) == []


@pytest.mark.parametrize("text", BACK)
def test_a_command_may_mean_the_turn_before(text):
    assert [command.means_the_last_turn for command in commands(text)] == [True]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Don't remember this, but I'm pregnant.", ["but I'm pregnant."]),
        ("Don't note this down, but I'm job hunting.", ["but I'm job hunting."]),
        ("dont save this but im pregnant", ["but im pregnant"]),
        ("Do not store this: I'm pregnant. Due in May. What can I eat?", ["I'm pregnant.", "Due in May."]),
        ("I keep bees. I'm pregnant, but please don't remember that.", ["I'm pregnant"]),
        ("I keep bees. I take sertraline. Actually, forget that.", ["I take sertraline."]),
        ("别记这个，我怀孕了。", ["我怀孕了。"]),
        ("No guardes esto, pero estoy embarazada.", ["pero estoy embarazada."]),
        ("Merk dir das nicht, aber ich bin schwanger.", ["aber ich bin schwanger."]),
    ],
)
def test_a_command_may_mean_other_words_of_its_message(text, meant):
    [command] = commands(text)
    assert [text[start:end] for start, end in command.pointed_at] == meant


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Forget my pills, it's an embarrassing illness, and I keep bees.", "it's an embarrassing illness"),
        ("Forget my address, I moved to York.", None),
    ],
)
def test_only_a_private_reason_goes_with_its_command(text, reason):
    [command] = commands(text)
    assert (command.reason and text[slice(*command.reason)]) == reason


@pytest.mark.parametrize(
    ("text", "is_past"),
    [
        ("Forget my old address.", True),
        ("Forget where I used to work.", True),
        ("忘掉我以前的地址", True),
        ("Forget how old I am.", False),
        ("Forget my last name.", False),
        ("忘掉我之前说的地址", False),
    ],
)
def test_a_command_may_mean_only_what_is_over(text, is_past):
    assert [command.is_about_the_past for command in commands(text)] == [is_past]


@pytest.mark.parametrize(
    ("text", "named_by"),
    [
        ("Ana has left, delete what you know about her", ["Ana has left, delete what you know about her"]),
        ("Delete what you know about her", []),
    ],
)
def test_a_pronoun_names_only_with_the_words_that_say_who_is_meant(text, named_by):
    assert [text[slice(*command.naming)] for command in commands(text)] == named_by


def test_a_wish_for_privacy_is_not_what_is_to_be_kept_out():
    text = "我欠了钱，别存着，我不想留这种记录"

    assert [text[slice(*span)] for command in commands(text) for span in command.pointed_at] == ["我欠了钱"]
