"""A deployment in which each function has the service that its own environment gives it, and its calls are noted."""

import os
from collections import defaultdict
from functools import cached_property
from unittest.mock import patch

from botocore.client import BaseClient
from botocore.exceptions import ClientError

from scripts.stack import environment
from steadfact.local.functions import Functions
from steadfact.local.gateway import Gateway
from steadfact_core.models import Models
from steadfact_core.service import Service
from steadfact_core.settings import Settings
from steadfact_models import ModelStore, catalog
from tests.support import iam
from tests.support.api import Deployment
from tests.support.fakes import ToyJudge, ToyReader, ToyTopics, WordEncoder, WordReranker

_ON_MOTO = {"dynamodb", "s3", "sqs"}


def small_models(folder):
    """A store in which each model's files hold a few bytes."""
    for model in catalog.MODELS.values():
        (folder / model.folder).mkdir(parents=True)
        for file in model.files:
            (folder / model.folder / file).write_text(file)
    return ModelStore(folder)


class DownloadingModels(Models):
    """Toy models that fetch the real ones' files, as those do. A hosted judge is the real one."""

    def __init__(self, settings, folder, encoder):
        super().__init__(settings)
        self._encoder, self.topics = encoder, ToyTopics()
        self.store = ModelStore(folder, settings.bucket)

    @cached_property
    def encoder(self):
        return self.store.locate(catalog.ENCODER) and self._encoder

    @cached_property
    def reranker(self):
        return self.store.locate(catalog.RERANKER) and WordReranker()

    @cached_property
    def judge(self):
        return super().judge if self.is_hosted else self.store.locate(catalog.JUDGE) and ToyJudge()

    @cached_property
    def tagger(self):
        return self.store.locate(catalog.JUDGE) and ToyReader(self)

    @cached_property
    def reader(self):
        return super().reader if self.is_hosted else self.tagger


class RecordingDeployment(Deployment):
    """Every invocation is a cold start, since a warm container makes fewer calls."""

    def __init__(self, stack, folder, **parameters):
        super().__init__(stack.store())
        self.needs = defaultdict(set)
        self.requests = set()
        self.encoder = WordEncoder()
        self._stack, self._folder, self._parameters = stack, folder, parameters
        self._running = []
        self._functions = Functions(self._new_service)
        self.functions, self.gateway = self, Gateway(self)

    def invoke(self, function, event):
        if "resource" in event:
            self.requests.add((event["httpMethod"], event["resource"], event["path"]))
        self._running.append(function)
        try:
            with patch.object(BaseClient, "_make_api_call", self._noting(BaseClient._make_api_call)):
                return self._functions.invoke(function, event)
        finally:
            self._running.pop()

    def drain(self):
        """Taking messages off the queue is Lambda's doing, even while a function waits."""
        self._running.append(None)
        try:
            super().drain()
        finally:
            self._running.pop()

    def _new_service(self, function):
        with patch.dict(os.environ, environment(function, self._stack, self._parameters)):
            settings = Settings.from_environment()
        models = DownloadingModels(settings, self._folder / function, self.encoder)
        return Service(self.store.backend, settings, models, self.clock)

    def _noting(self, send):
        def call(client, operation, request):
            if not (function := self._running[-1]):
                return send(client, operation, request)
            service = client.meta.service_model.service_id.hyphenize()
            self.needs[function].update(iam.needs(service, operation, request))
            if service not in _ON_MOTO:
                raise ClientError({"Error": {"Code": "NotSent"}}, operation)
            try:
                return send(client, operation, request)
            except ClientError as error:
                if error.response["Error"]["Code"] == "NoSuchKey":  # S3 says so only to those who may list
                    self.needs[function].add(iam.LIST_BUCKET)
                raise

        return call
