"""From a new Python process to its first reply, with boto3 talking to moto and the weights on local disk."""

import json
import os
import subprocess
import sys

from steadfact.local import bundle
from steadfact.local.moto_aws import DUMMY_CREDENTIAL, REGION, create_stack, moto_server
from steadfact_models import ModelStore
from steadfact_models.catalog import MODELS
from tests.benchmarks.workload import Figure, api_event, environment, fill, p50, queue_event, timed

RUNS = 5
GOALS = {"Add": 1, "Search": 2.5, "Refine": 5}
FIRST_CALL = """
import json, os, sys, types
import app
context = types.SimpleNamespace(aws_request_id="1", get_remaining_time_in_millis=lambda: 120_000)
reply = app.handler(json.load(sys.stdin), context)
assert reply.get("statusCode", 200) < 300 and not reply.get("batchItemFailures"), reply
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")), flush=True)
os._exit(0)
"""


def first_call(function, event, stack):
    variables = {
        **os.environ,
        **environment(function),
        # The layers are byte-compiled. Here the first run compiles, and the median passes over it.
        "PYTHONDONTWRITEBYTECODE": "",
        "AWS_ENDPOINT_URL": stack.endpoint,
        "AWS_ACCESS_KEY_ID": DUMMY_CREDENTIAL,
        "AWS_SECRET_ACCESS_KEY": DUMMY_CREDENTIAL,
        "AWS_DEFAULT_REGION": REGION,
        "STEADFACT_TABLE": stack.table,
        "STEADFACT_BUCKET": stack.bucket,
        "STEADFACT_QUEUE_URL": stack.queue_url,
    }
    folder = bundle.functions()[function].source.parent
    command = [sys.executable, "-c", FIRST_CALL]
    seconds, kilobytes = timed(
        lambda: subprocess.check_output(command, input=json.dumps(event).encode(), cwd=folder, env=variables)
    )
    return seconds, int(kilobytes) / 1024


def measure(_, options):
    samples = {function: [] for function in GOALS}
    with moto_server() as endpoint:
        stack = create_stack(endpoint)
        store = stack.store()
        fill(store, "cold", 600)
        for run in range(RUNS):
            said = {"role": "user", "content": f"I have lived in Leeds for {run + 2} years."}
            samples["Add"].append(
                first_call(*api_event("cold", "/messages", {"conversation_id": "a", "messages": [said]}), stack)
            )
            receipt, wake = store.inbox.receive(0)
            samples["Refine"].append(first_call("Refine", queue_event(wake), stack))
            store.inbox.acknowledge(receipt)
            samples["Search"].append(first_call(*api_event("cold", "/search", {"query": "Where do I live?"}), stack))

    for function, runs in samples.items():
        yield Figure(f"cold start of {function.lower()}", p50([seconds for seconds, _ in runs]), "s", GOALS[function])
        yield Figure(f"peak memory of {function.lower()}", max(megabytes for _, megabytes in runs), "MB")
    for model in MODELS.values():
        size = sum(file.stat().st_size for file in ModelStore().locate(model).iterdir())
        yield Figure(f"weights to download: {model.name}", size / 1e6, "MB")
