"""Plays a history through the real handlers, one conversation at a time."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from steadfact.client import Steadfact
from steadfact.client.in_process import URL, InProcess
from steadfact.evaluation.histories import History
from steadfact.evaluation.scoring import LOWER_IS_BETTER, observations
from steadfact.local.runtime import Runtime

LANGUAGES = {"en": "English", "zh": "Chinese"}
COLUMNS = ("all", *LANGUAGES.values(), "other")


@dataclass
class Trial:
    """The runtime has no threads of its own: its queue moves only here."""

    runtime: Runtime
    spent: Counter[str] = field(default_factory=Counter)
    _seen: dict[str, list[tuple[str, bool]]] = field(default_factory=dict)

    def play(self, history: History) -> list[tuple[str, str]]:
        """Returns the figure and the case for each that went wrong."""
        with Steadfact(URL, self.runtime.add_key("evaluate"), transport=InProcess(self.runtime.gateway)) as client:
            self._converse(client, history)
            pages = list(client.export(history.id))
        export = {part: [each for page in pages for each in page[part]] for part in ("memories", "messages")}
        found = list(observations(history, export))
        for figure, held, _ in found:
            self._seen.setdefault(figure, []).append((LANGUAGES.get(history.language, "other"), held))
        return [(figure, case) for figure, held, case in found if case and held == (figure in LOWER_IS_BETTER)]

    def figures(self) -> dict[str, dict[str, float]]:
        """For each, the number of cases and the share that held, in the columns that have any."""
        table = {}
        for figure, cases in sorted(self._seen.items()):
            columns = {name: [held for language, held in cases if name in ("all", language)] for name in COLUMNS}
            table[figure] = {"cases": len(cases)} | {name: fmean(each) for name, each in columns.items() if each}
        return table

    def _converse(self, client: Steadfact, history: History) -> None:
        for number, conversation in enumerate(filter(None, history.conversations)):
            messages = [
                {"id": m.id, "role": m.role, "name": m.name, "content": m.text, "chat_time": m.said_at.isoformat()}
                for m in conversation
            ]
            queued = client.add(history.id, messages, conversation_id=str(number))
            while self.runtime.refine_next():
                pass
            task = client.get_task(history.id, queued.task_id)
            self.spent.update(dict(task.usage or ()), tasks=1, failed_tasks=int(task.status != "completed"))
