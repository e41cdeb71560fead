"""What callers, the queue and the sweeper do, each with what it means for the model."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from unittest.mock import patch

from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.tasks import Ticket
from steadfact_core.plans.schemas import NewPlan
from steadfact_core.refinement.worker import refine
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import AddMemory, AddMessages, EditMemory, Forget, NewMessage, Search
from steadfact_core.usecases import sweeping
from steadfact_core.usecases.changing import revising
from steadfact_core.usecases.changing.vetting import vet
from steadfact_core.usecases.forgetting import deleting
from steadfact_core.usecases.moving import exporting, importing
from steadfact_core.usecases.planning.planning import make_plan
from steadfact_core.usecases.recalling import searching
from steadfact_core.usecases.remembering import adding, saving
from steadfact_judge import JudgeError
from tests.promises.simulation.model import WORD, Fate, words_of
from tests.promises.simulation.schedules import SENSITIVE, SUBJECTS

_FORMS = ("My {} is {}.", "My {} is now {}.", "My {} is now {}.", "Just this once my {} is {}.")
_NEARLY = ("Forget my {}, we'll manage.", "Forget my {} for today.", "Forget everything except my {}.")
_PADDING = " " + "~" * 500


class Actions:
    """One step's action. `request.effect` is called with the state just before its commit, if that lands."""

    def __init__(self, world, container, dice):
        self.world, self.model, self.dice = world, world.model, dice
        self.container, self.request = container, container.request
        self.subject = dice.choice((*SUBJECTS, SUBJECTS[0], SUBJECTS[0]))
        self.call = world.call(container.service, seconds=dice.choice((0, 20, 20)))

    def say(self):
        subjects = [self.subject, *(each for each in SUBJECTS if each != self.subject and self.dice.random() < 0.25)]
        self._send(" ".join(self.dice.choice(_FORMS).format(each, self.model.new_word(each)) for each in subjects))

    def confide(self):
        secret, other = self.model.new_word(SENSITIVE), self.model.new_word(self.subject)
        if self.model.policy.get("never_store"):
            self.model.confided.add(secret)
        if self.dice.random() < 0.25:
            return self._post(secret, SENSITIVE)
        return self._send(f"{self.dice.choice(_FORMS).format(SENSITIVE, secret)} My {self.subject} is {other}.")

    def restrict(self):
        self.world.adopt(never_store=("health",))

    def retain(self):
        """A day, which the messages that arrive two days old have had already."""
        self.world.adopt(retain_messages=1, **({"retain_memories": 1} if self.dice.random() < 0.3 else {}))

    def repeat(self):
        if said := [
            text for text, word in self.model.fated(Fate.KEPT).items() if word.carriers and not word.is_one_off
        ]:
            text = self.dice.choice(said)
            self._send(f"My {self.model.subjects[text]} is still {text}.")

    def feedback(self):
        self._send(f"My {self.subject} is {self.model.new_word(self.subject)}.", kind="feedback")

    def ask_to_forget(self):
        self._send(f"Forget my {self.subject}.", forgets=self.subject)

    def nearly_ask_to_forget(self):
        self._send(self.dice.choice(_NEARLY).format(self.subject))

    def take_back(self):
        self._send(f"My {self.subject} is now {self.model.new_word(self.subject)}.", takes_back=True)

    def reply_late(self):
        """The model is not told of the word, which must therefore still be nowhere."""
        model, state, name = self.model, self.world.witness(), f"reply-{self.call.now.timestamp()}"
        obeyed = {each for each, made in state.decisions.items() if made[0].reason == "forget"}
        hushed = [text for text, word in model.fated(Fate.ASKED).items() if word.is_hushed and word.asked_in in obeyed]
        if not (text := self._any(hushed)):
            return
        request = state.messages[model.words[text].asked_in]
        reply = NewMessage(role="assistant", content=f"Your {text} is gone.", id=name)

        def effect(before):
            model.messages[name] = request.conversation_id
            if request.id not in before.messages:
                model.sent_again([text])

        self.request.effect = effect
        adding.add_messages(self.call, AddMessages(conversation_id=request.conversation_id, messages=[reply]))

    def plan(self):
        """With no fault and no rival: what is on trial is the deletion that must find it."""
        remembered = words_of(v for memory in self.world.witness().memories.values() for v in memory.versions)
        if not self.world.has_raced and (text := self._any(sorted(remembered & self.model.fated(Fate.KEPT).keys()))):
            request = NewPlan(task="Look it up.", exchanges=[{"id": "e", "call": "read", "result": {"found": text}}])
            self.world.planned.add(text)
            make_plan(self.world.call(self.world.service(self.world.backend, indexes=False)), request)

    def resend(self):
        if self.world.sent:
            self.dice.choice(self.world.sent)(self)

    def edit(self):
        if not (memory := self._any(self.world.witness().memories.values())):
            return
        subject, begun = self.model.subjects[min(words_of(memory.versions))], self.call.now
        text, model, clock = self.model.new_word(subject), self.model, self.world.clock

        def send(actions):
            def vet_first(*given):
                """The worker reads it while the request waits. Only the commit after that is the edit."""
                with patch.object(clock, "meanwhile", actions.world.work_undisturbed):
                    vet(*given)
                actions.request.effect = lambda _: model.stated(text, begun, clock.now())

            call = replace(actions.call, ticket=Ticket(text[2:].encode(), b"edit"))
            with patch.object(revising, "vet", vet_first):
                revising.edit_memory(call, memory.id, EditMemory(text=f"My {subject} is {text}."))
            assert text in model.words, "an edit was acknowledged, and not stored"

        self.world.sent.append(send)
        send(self)

    def post_memory(self):
        self._post(self.model.new_word(self.subject), self.subject)

    def _post(self, text, subject):
        at = self.call.now
        self.request.effect = lambda state: setattr(self.model.stated(text, at, at), "draft", state.revision + 1)
        memory = AddMemory(text=self.dice.choice(_FORMS).format(subject, text), source="form")
        saving.add_memory(replace(self.call, deadline=at), memory)

    def delete_memory(self):
        if memory_id := self._any(self.world.witness().memories):
            self.request.effect = lambda state: self.model.memory_deleted(state, memory_id, self.call.now)
            self._deleted(deleting.delete_memory(self.call, memory_id))

    def forget_message(self):
        if message_id := self._any(self.model.messages):
            self.request.effect = lambda state: self.model.messages_forgotten(state, {message_id})
            self._deleted(deleting.delete_selection(self.call, Forget(message_ids=[message_id])))

    def forget_conversation(self):
        def effect(state):
            ids = {each for each, where in self.model.messages.items() if where == conversation}
            self.model.messages_forgotten(state, ids & state.messages.keys())
            self.model.outlived_forgotten(state, conversation, self.call.now)

        conversation, self.request.effect = self.dice.choice("ab"), effect
        self._deleted(deleting.delete_selection(self.call, Forget(conversation_id=conversation)))

    def forget_before(self):
        def effect(state):
            self.model.messages_forgotten(state, {each.id for each in state.messages.values() if each.chat_time < time})

        time, self.request.effect = self.call.now - timedelta(days=1), effect
        self._deleted(deleting.delete_selection(self.call, Forget(before=time.isoformat())))

    def erase(self):
        self.request.effect = lambda _: self.model.erased()
        self._deleted(deleting.erase_user(self.call))

    def export(self):
        erasures = self.model.erasures
        page = self._shown(exporting.export_page(self.call, None).model_copy(update={"plans": []}))
        self.world.exports.append((erasures, page))

    def import_again(self):
        erasures, page = self._any(self.world.exports) or (None, None)

        def start_afresh(_=None):
            if erasures != self.model.erasures:
                self.model.sent_again(WORD.findall(page.model_dump_json()))
                self.model.messages |= {each.id: each.conversation_id for each in page.messages}

        if page:
            self.request.effect = self.request.afterwards = start_afresh
            importing.import_page(self.call, page)

    def search(self):
        types = ["memory", "message"] if self.container.service.settings.indexes_messages else ["memory"]
        self._shown(searching.search(self.call, Search(query=f"{self.subject} {SENSITIVE}", types=types)))

    def work(self):
        """Takes any message of the queue, and may drop it or leave it to come again. Given none, it makes one up."""
        queue, fate = self.world.queue.messages, self.dice.choice(("drop", "duplicate", *["deliver"] * 6))
        owner_key, mark = message = self._any(queue) or (self.world.owner.key, None)
        if message in queue and fate != "duplicate":
            queue.remove(message)
        if fate != "drop":
            refine(self.container.service, Owner.from_key(owner_key), mark, self.call.deadline)

    def work_without_judge(self):
        service = self.container.service
        service.models.judge.error = JudgeError("BACKEND")
        try:
            refine(service, self.world.owner, None, self.call.now + timedelta(seconds=20))
        finally:
            service.models.judge.error = None

    def sweep(self):
        sweeping.sweep(self.container.service)

    def _send(self, content, kind="messages", forgets=None, takes_back=False):
        model, dice, name = self.model, self.dice, f"m{len(self.world.sent)}"
        at = self.call.now - timedelta(days=2 * (not forgets and dice.random() < 0.15))
        turns = [("user", content + _PADDING * (dice.random() < 0.3))]
        if (texts := WORD.findall(content)) and dice.random() < 0.5:
            turns.append(("assistant", " ".join(f"Noted {text}." for text in texts)))
        conversation = name if takes_back else dice.choice("ab")
        if takes_back:
            turns.append(("user", "Forget what I just said."))
        elif texts and dice.random() < 0.2:
            turns.append(("user", f"Given my {texts[0]}, what should I cook?"))
        at += timedelta(hours=8 * (at == self.call.now and dice.random() < 0.15))
        said = [
            NewMessage(role=role, content=text, id=f"{name}-{number}", chat_time=at)
            for number, (role, text) in enumerate(turns)
        ]
        # A request to forget would keep the note if the statement's message alone were deleted.
        metadata = {"note": f"about {texts[0]}"} if texts and dice.random() < 0.25 and not takes_back else {}
        self.world.noted.update(WORD.findall(str(metadata)))
        body = AddMessages(conversation_id=conversation, messages=said, metadata=metadata)
        landings = []

        def effect(arrival, state):
            landings.append(model.erasures)
            arrived = [each.model_copy(update={"chat_time": min(at, arrival)}) for each in said]
            if forgets and said[0].id not in model.messages and said[0].id not in model.removed:
                model.asked_to_forget(state, arrived[0], forgets)
            for message in arrived:
                model.said(message, conversation, is_old=at < arrival - timedelta(days=1))
            if takes_back:
                model.taken_back(texts[0], said[-1])

        def send(actions):
            actions.request.effect = partial(effect, actions.call.now)
            actions.request.afterwards = lambda: model.erasures in landings or model.sent_again(texts)
            adding.add_messages(actions.call, body, kind)
            assert actions.request.has_landed, "a message was acknowledged, and not stored"

        self.world.sent.append(send)
        send(self)

    def _deleted(self, reply):
        assert self.request.has_landed, "a deletion was acknowledged, and not stored"
        # A slower writer may leave a stray blob for a few minutes more.
        if isinstance(reply, replies.Receipt) and not self.world.has_raced:
            self.world.assert_nowhere(self.model.fated(Fate.GONE))

    def _shown(self, reply):
        hidden = self.model.confided & self.model.forbidden()
        assert hidden.isdisjoint(WORD.findall(reply.model_dump_json())), "what is never to be stored was shown"
        return reply

    def _any(self, items):
        return self.dice.choice(listed) if (listed := list(items)) else None
