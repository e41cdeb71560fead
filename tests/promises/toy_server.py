"""The `steadfact` command on the toy models. With STALL_AT set, the judge hangs when it comes to that word."""

import os
from threading import Event

from steadfact.cli import main
from steadfact.client import in_process
from tests.support.fakes import ToyJudge, ToyModels


class StallingJudge(ToyJudge):
    def relate(self, pairs):
        if (word := os.environ.get("STALL_AT")) and any(word in new for _, new in pairs):
            print("stalled", flush=True)
            Event().wait()
        return super().relate(pairs)


def make_ready(service):
    service.models = ToyModels(service.settings, StallingJudge())


if __name__ == "__main__":
    in_process.make_ready = make_ready
    main()
