"""`steadfact serve` in a process of its own, on a loopback port."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from secrets import token_urlsafe

import httpx

KEY = token_urlsafe(32)
ON_TOY_MODELS = [sys.executable, "-m", "tests.promises.toy_server"]
ON_REAL_MODELS = [Path(sys.executable).with_name("steadfact")]


class Server:
    def __init__(self, process):
        self.process, self._url = process, None

    @property
    def url(self):
        """Waits for it to start."""
        self._url = self._url or next(line for line in self.process.stdout if line.startswith("Serving")).split()[-1]
        return self._url

    def send(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {KEY}", **headers}
        return httpx.request(method, self.url + path, json=body, headers=headers, timeout=60, trust_env=False)


@contextmanager
def serving(*options, program=ON_TOY_MODELS, **variables):
    command = [*program, "serve", "--host", "127.0.0.1", "--port", "0", *options]
    environment = os.environ | {"STEADFACT_API_KEY": KEY, "PYTHONUNBUFFERED": "1", **variables}
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
