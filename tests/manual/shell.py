"""A reader's terminal. It has only the programs named here, and all of its HTTP goes to the test's own servers."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from steadfact_models import ModelStore
from tests.manual.stand_ins import STAND_INS

_PROGRAMS = ("cat", "curl", "grep", "ln", "mkdir", "openssl")
_PRELUDE = r"""
set -euo pipefail
stand_in() { printf '%s\37' "$@" >> "$CALLS"; printf '\36' >> "$CALLS"; }
curl() { command curl --silent --show-error --fail-with-body --noproxy '*' --connect-to "::${SERVER#http://}" "$@"; }
python() { if [ "$1" = -m ]; then stand_in "python -m" "${@:2}"; else "$BIN/python" "$@"; fi; }
steadfact() {
    if [ "$1" = evaluate ]; then stand_in "steadfact evaluate" "$@"; return; fi
    if [ "$1" != serve ]; then "$BIN/steadfact" "$@"; return; fi
    exec 3< <(exec "$BIN/steadfact" "$@" --host 127.0.0.1 --port 0)
    grep -m 1 '^Serving on' <&3
    kill -KILL $!
}
.venv/bin/steadfact() { steadfact "$@"; }
.venv/bin/python() { python "$@"; }
.venv/bin/pytest() { pytest "$@"; }
.venv-sam/bin/sam() { sam "$@"; }
"""


def run(script, folder, server, **variables):
    """Returns what it printed, once each command has succeeded or has passed its stand-in's check."""
    programs, calls = folder / "programs", folder / "calls"
    programs.mkdir()
    calls.touch()
    for name in _PROGRAMS:
        if found := shutil.which(name):
            (programs / name).symlink_to(found)
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment = inherited | {
        "PATH": str(programs),
        "HOME": str(folder),
        "BIN": str(Path(sys.executable).parent),
        "CALLS": str(calls),
        "SERVER": server,
        "STEADFACT_MODELS": str(ModelStore().folder),
        "PYTHONUNBUFFERED": "1",
        "http_proxy": server,
        "https_proxy": server,
        "no_proxy": "127.0.0.1",
        **variables,
    }
    stand_ins = "".join(f'{name}() {{ stand_in {name} "$@"; }}\n' for name in STAND_INS if name.isalnum())
    command = [shutil.which("bash"), "-c", _PRELUDE + stand_ins + script]
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for call in calls.read_text().split("\36")[:-1]:
        name, *words = call.split("\37")[:-1]
        STAND_INS[name].check(words, folder)
    return ran.stdout
