"""Clients of a test's deployment, with no server between."""

from steadfact import Steadfact
from steadfact.client import in_process
from tests.support.fakes import ToyModels


def connect(deployment, kind=Steadfact, **options):
    """The queue moves during `wait=True`, and in `deployment.drain()`."""
    return kind(in_process.URL, deployment.key, transport=in_process.InProcess(deployment.gateway), **options)


def use_toy_models(monkeypatch):
    """Makes `Steadfact.local` and the command line run on the toy models."""

    def make_ready(service):
        service.models = ToyModels(service.settings)

    monkeypatch.setattr(in_process, "make_ready", make_ready)
