"""Counts requests and bytes on moto, takes processor time on SQLite, and prices both."""

import time
from collections import Counter
from math import ceil

from steadfact.local import bundle
from steadfact.local.moto_aws import SqsInbox, connect, create_stack, moto_server
from steadfact.local.stores import Store
from steadfact_core.backends.aws import aws_backend
from tests.benchmarks.refining import chat
from tests.benchmarks.workload import Containers, Figure, fill, queries

CALLS = 40
ITEM_OVERHEAD = 130
"""The keys, the id and the attributes' names."""
MB_PER_CORE = 1769
ASSUMED_WAIT = {"dynamodb": 0.005, "sqs": 0.015, "s3": 0.040}
DOLLARS = {
    "api": 3.50e-6,
    "invocations": 0.20e-6,
    "gb_seconds": 0.0000166667,
    "write_units": 0.625e-6,
    "read_units": 0.125e-6,
    "sqs": 3 * 0.50e-6,  # each message is sent, received and deleted
    "s3_get": 0.40e-6,
    "s3_put": 5.00e-6,
}
AGENTCORE = {"search": 0.50, "message": 0.25}


class Meter:
    def __init__(self, clients):
        self.used = Counter()
        self._marked_units = 0
        for client in (clients.dynamodb, clients.s3, clients.sqs):
            client.meta.events.register("before-parameter-build", self._request)
            client.meta.events.register("after-call", self._reply)

    def _request(self, params, model, **_):
        service = model.service_model.service_name
        self.used[service] += 1
        if model.name == "PutItem":
            size = len(params["Item"]["body"]["B"]) + ITEM_OVERHEAD
            self.used.update(write_units=ceil(size / 1024), bytes_written=size)
            if "pending" in params["Item"]:  # its entry in the index, and the same again when the mark is removed
                self.used["write_units"] += 1
                self._marked_units = ceil(size / 1024) + 1
        elif model.name == "UpdateItem":
            self.used["write_units"] += self._marked_units
        elif service == "s3":
            self.used["s3_get" if model.name == "GetObject" else "s3_put"] += 1

    def _reply(self, parsed, model, **_):
        if model.name == "Query":
            size = sum(len(item["body"]["B"]) + ITEM_OVERHEAD for item in parsed["Items"])
            self.used.update(read_units=max(1, ceil(size / 4096)), bytes_read=size)
        elif model.name == "GetObject":
            self.used["bytes_read"] += parsed.get("ContentLength", 0)


def exercise(store, meter, options):
    """What one call of each kind uses, on average."""
    fill(store, "priced", 600)
    warm, used = Containers(store), {}

    def record(kind, call):
        before, start = meter.used.copy() if meter else Counter(), time.process_time()
        call()
        spent = meter.used - before if meter else Counter(cpu=time.process_time() - start)
        used.setdefault(kind, Counter()).update({name: amount / CALLS for name, amount in spent.items()})

    warm.add("priced", [{"role": "user", "content": "I live in Leeds."}], infer=True)
    warm.refine()
    for query, (conversation, said) in zip(queries()[:CALLS], chat(options), strict=False):
        record("add", lambda: warm.add("priced", [said], conversation, infer=True))  # noqa: B023
        record("refine", warm.refine)
        warm.search("priced", query)
        record("cached search", lambda: warm.search("priced", query))  # noqa: B023
        record("search of an unseen user", lambda: Containers(store).search("priced", query))  # noqa: B023
    return used


def price(function, used):
    megabytes = bundle.properties(function).get("MemorySize") or bundle.template()["Globals"]["Function"]["MemorySize"]
    seconds = used["cpu"] * max(1, MB_PER_CORE / megabytes) + sum(
        used[name] * wait for name, wait in ASSUMED_WAIT.items()
    )
    billed = used + Counter(api=function != "Refine", invocations=1, gb_seconds=seconds * megabytes / 1024)
    return 1000 * sum(billed[name] * dollars for name, dollars in DOLLARS.items())


def measure(local_store, options):
    with moto_server() as endpoint:
        stack, clients = create_stack(endpoint), connect(endpoint)
        backend = aws_backend(stack.table, stack.bucket, stack.queue_url, clients)
        counted = exercise(Store(backend, SqsInbox(connect(endpoint), stack.queue_url)), Meter(clients), options)
    timed = exercise(local_store, None, options)
    used = {kind: counted[kind] + timed[kind] for kind in counted}

    for kind, each in used.items():
        goal = {"cached search": 1, "add": 2}.get(kind)
        yield Figure(f"{kind}: DynamoDB requests", round(each["dynamodb"], 3), at_most=goal)
        for name in ("read_units", "write_units", "s3_get", "s3_put", "sqs", "bytes_read", "bytes_written"):
            if each[name]:
                yield Figure(f"{kind}: {name.replace('_', ' ')}", each[name])
        yield Figure(f"{kind}: processor time", 1000 * each["cpu"], "ms")
    for kind in ("cached search", "search of an unseen user"):
        yield Figure(f"1,000 × {kind}", price("Search", used[kind]), "$", at_most=AGENTCORE["search"] / 10)
    message = price("Add", used["add"]) + price("Refine", used["refine"])
    yield Figure("1,000 × message, added and refined", message, "$", at_most=AGENTCORE["message"] / 2)
