"""The output of `sam build`, run as Lambda runs it: Python 3.13, each function seeing only its own layers."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.request import ProxyHandler, build_opener

from scripts.check_sizes import BUILD
from scripts.sam_local import aws_variables
from scripts.stack import environment, layers
from steadfact.local import bundle

PYTHON = [os.environ["LAMBDA_PYTHON"], "-S", "-B"]  # with no site-packages, and writing nothing, as on Lambda
[EMULATOR] = bundle.ROOT.glob(".venv-sam/lib/*/site-packages/samcli/local/rapid/aws-lambda-rie-x86_64")
RUNTIME_CLIENT = bundle.ROOT / ".aws-sam" / "runtime"
_TIMEOUT = 300
"""Not the template's: a busy machine that also plays S3 says nothing about Lambda's speed."""


def search_path(function):
    folders = [BUILD / function, *(BUILD / layer / "python" for layer in layers(function)), RUNTIME_CLIENT]
    return os.pathsep.join(map(str, folders))


class EmulatedFunctions(ExitStack):
    def __init__(self, stack, folder, **parameters):
        super().__init__()
        self.folder, self._stack, self._parameters = folder, stack, parameters
        self._urls = {}

    def invoke(self, function, event):
        if function not in self._urls:
            self._urls[function] = self.enter_context(self._start(function))
        with build_opener(ProxyHandler({})).open(self._urls[function], json.dumps(event).encode(), _TIMEOUT) as reply:
            result = json.load(reply)
        if result.get("errorMessage") == "Unauthorized":
            raise PermissionError
        assert "errorMessage" not in result, f"{function}: {result}"
        assert result.get("statusCode", 200) < 500, f"{function}: {self.log(function)[-3000:]}"
        return result

    def log(self, function):
        return (self.folder / f"{function}.log").read_text(encoding="utf-8")

    @contextmanager
    def _start(self, function):
        variables = environment(function, self._stack, self._parameters) | aws_variables(self._stack.endpoint)
        variables |= {
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_LAMBDA_FUNCTION_TIMEOUT": str(_TIMEOUT),
            "PYTHONPATH": search_path(function),
            "STEADFACT_MODELS": str(self.folder / function),
            "TZ": ":UTC",
        }
        port, runtime_port = _free_ports(2)
        # Without these, the emulator listens on every interface.
        addresses = ["--runtime-interface-emulator-address", f"127.0.0.1:{port}"]
        addresses += ["--runtime-api-address", f"127.0.0.1:{runtime_port}"]
        command = [EMULATOR, *addresses, *PYTHON, "-m", "awslambdaric", "app.handler"]
        with (self.folder / f"{function}.log").open("wb") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            process = subprocess.Popen(command, cwd=BUILD / function, env=variables, **options)
        try:
            _wait_for(port, process)
            yield f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations"
        finally:
            process.send_signal(signal.SIGTERM)  # which it passes on to the function's process
            process.wait()


def _free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _wait_for(port, process):
    for _ in range(600):
        assert process.poll() is None, "the emulator has stopped"
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.05)
    raise TimeoutError("the emulator did not start")
