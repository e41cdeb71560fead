"""A page of each of the project's listings, among 1,000 users and among 10,000, on SQLite and on PostgreSQL.

Each user has a memory, and one in ten has a held version and a failed task. Every page is read with an empty cache.
"""

import json
from typing import get_args

from steadfact.local.stores import postgres_store
from steadfact_core.backends import Entry, Listing
from steadfact_core.domain.owners import Owner
from steadfact_core.service import Service
from tests.benchmarks.workload import Figure, p50, timed
from tests.support.api import Deployment
from tests.support.postgres import postgres_cluster, sql

SIZES = (1_000, 10_000)
PAGES = {"users": 200, "reviews": 50, "tasks": 50}
_SAMPLES = 21


def measure(store, _options):
    yield from _on("SQLite", store)
    with postgres_cluster() as cluster, postgres_store(cluster.url()) as shared:
        yield from _on("PostgreSQL", shared, lambda: sql(cluster.url(), "ANALYZE"))


def _on(backend, store, settle=lambda: None):
    deployment, medians = Deployment(store), []
    plain, troubled = _model_users(deployment)
    for start, size in zip((2, *SIZES), SIZES, strict=False):
        for number in range(start, size):
            _copy(store.backend, plain if number % 10 else troubled, f"user {number}")
        settle()
        medians.append({name: p50([_page(deployment, name) for _ in range(_SAMPLES)]) for name in PAGES})
    for name, limit in PAGES.items():
        for size, found in zip(SIZES, medians, strict=True):
            yield Figure(f"{backend}: {limit} {name} among {size:,} users, median", 1000 * found[name], "ms")
        yield Figure(f"{backend}: {name}, ten times the users", medians[1][name] / medians[0][name], "×", at_most=2)


def _model_users(deployment):
    for name in ("plain", "troubled"):
        deployment.user(name).say("My city is Leeds.")
    deployment.user("troubled").say("My city is Hull.")
    deployment.models.judge.error = RuntimeError()
    deployment.user("troubled").say("My pet is Rex.")
    return (Owner.of("default", name).key for name in ("plain", "troubled"))


def _copy(backend, model, user_id):
    owner = Owner.of("default", user_id).key
    for record in list(backend.log.read(model, 0)):
        backend.log.append(owner, record, None)
    for listing in get_args(Listing):
        if entry := backend.directory.get(listing, model):
            backend.directory.put(listing, Entry(owner, entry.revision, entry.user_id and user_id))


def _page(deployment, name):
    deployment.service = Service(deployment.store.backend, deployment.service.settings, deployment.models)
    seconds, reply = timed(deployment.project().send, "GET", f"/{name}?limit={PAGES[name]}")
    assert len(json.loads(reply.text)[name]) == PAGES[name]
    return seconds
