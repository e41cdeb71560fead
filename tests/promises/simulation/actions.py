"""What callers, the queue and the sweeper do, each with what it means for the model."""

from dataclasses import replace
from datetime import timedelta

from steadfact_core.domain.owners import Owner
from steadfact_core.domain.tasks import Ticket
from steadfact_core.refinement.worker import refine
from steadfact_core.schemas import replies
from steadfact_core.schemas.requests import AddMemory, AddMessages, EditMemory, Forget, NewMessage, Search
from steadfact_core.usecases import adding, deleting, exporting, importing, remembering, searching, sweeping
from steadfact_judge import JudgeError
from tests.promises.simulation.model import WORD, Fate, words_of
from tests.promises.simulation.schedules import SUBJECTS

_FORMS = ("My {} is {}.", "My {} is now {}.", "My {} is now {}.", "Just this once my {} is {}.")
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

    def resend(self):
        if self.world.sent:
            self.dice.choice(self.world.sent)(self)

    def edit(self):
        if not (memory := self._any(self.world.witness().memories.values())):
            return
        subject, begun = self.model.subjects[min(words_of(memory.versions))], self.call.now
        text, model, clock = self.model.new_word(subject), self.model, self.world.clock

        def send(actions):
            actions.request.effect = lambda _: model.stated(text, begun, clock.now())
            call = replace(actions.call, ticket=Ticket(text[2:].encode(), b"edit"))
            remembering.edit_memory(call, memory.id, EditMemory(text=f"My {subject} is {text}."))
            assert text in model.words, "an edit was acknowledged, and not stored"

        self.world.sent.append(send)
        send(self)

    def post_memory(self):
        text, at = self.model.new_word(self.subject), self.call.now
        self.request.effect = lambda state: setattr(self.model.stated(text, at, at), "draft", state.revision + 1)
        memory = AddMemory(text=self.dice.choice(_FORMS).format(self.subject, text), source="form")
        remembering.add_memory(replace(self.call, deadline=at), memory)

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

        conversation, self.request.effect = self.dice.choice("ab"), effect
        self._deleted(deleting.delete_selection(self.call, Forget(conversation_id=conversation)))

    def erase(self):
        self.request.effect = lambda _: self.model.erased()
        self._deleted(deleting.erase_user(self.call))

    def export(self):
        erasures = self.model.erasures
        self.world.exports.append((erasures, exporting.export_page(self.call, None)))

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
        searching.search(self.call, Search(query=self.subject, types=types))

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

    def _send(self, content, kind="messages", forgets=None):
        model, dice, name = self.model, self.dice, f"m{len(self.world.sent)}"
        at = self.call.now - timedelta(days=2 * (not forgets and dice.random() < 0.15))
        said = [NewMessage(role="user", content=content + _PADDING * (dice.random() < 0.3), id=name, chat_time=at)]
        if (texts := WORD.findall(content)) and dice.random() < 0.5:
            echo = " ".join(f"Noted {text}." for text in texts)
            said.append(NewMessage(role="assistant", content=echo, id=f"{name}-echo", chat_time=at))
        body = AddMessages(conversation_id=dice.choice("ab"), messages=said)
        landings = []

        def effect(_):
            landings.append(model.erasures)
            if forgets and name not in model.messages and name not in model.removed:
                model.asked_to_forget(said[0], forgets)
            for message in said:
                model.said(message, body.conversation_id)

        def send(actions):
            actions.request.effect = effect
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

    def _any(self, items):
        return self.dice.choice(listed) if (listed := list(items)) else None
