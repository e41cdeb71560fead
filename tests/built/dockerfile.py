"""Carries out a Dockerfile's instructions in a folder, without Docker. This machine stands in for the base image."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

_OWN_PATHS = re.compile(r"(?<![\w./])/(src|opt/steadfact|models|data)\b")
_SYSTEM_PYTHON = Path("/usr/bin/python3")


def _can_change_user():
    """Root's own Python may lie where no other user can read it."""
    is_fit = [_SYSTEM_PYTHON, "-c", "import ensurepip, tomllib"]
    return os.geteuid() == 0 and _SYSTEM_PYTHON.exists() and subprocess.run(is_fit, check=False).returncode == 0


class Image:
    def __init__(self, context, root, **arguments):
        self.root, self.declared, self.account = root, {}, {}
        self._context, self._arguments, self._changes_user = context, arguments, _can_change_user()
        (root / "bin").mkdir()
        (root / "bin/python").symlink_to(_SYSTEM_PYTHON if self._changes_user else Path(sys.executable).resolve())
        for line in (context / "Dockerfile").read_text().replace("\\\n", "").splitlines():
            if line and not line.startswith("#"):
                instruction, rest = line.split(maxsplit=1)
                self.declared[instruction] = rest
                self._follow(instruction, _OWN_PATHS.sub(rf"{root}\g<0>", rest))

    @property
    def command(self):
        return json.loads(self.declared["ENTRYPOINT"]) + json.loads(self.declared["CMD"])

    def start(self, command, **variables):
        environment = self.environment | variables
        return subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True, **self.account
        )

    def _follow(self, instruction, rest):
        match instruction, shlex.split(rest):
            case "FROM", _:
                shutil.rmtree(self.root / "src", ignore_errors=True)  # a later stage has none of the source
                self.folder, self.environment = self.root, {"PATH": f"{self.root}/bin:{os.defpath}"}
            case "ARG" | "ENV", pairs:
                for name, value in (pair.split("=", 1) for pair in pairs):
                    self.environment[name] = self._arguments.get(name, Template(value).substitute(self.environment))
            case "WORKDIR", [folder]:
                (folder := Path(folder)).mkdir(exist_ok=True)
                self.folder = folder
            case "COPY", ["--from=build", source, target]:
                assert source == target and Path(source).is_dir()  # noqa: PT018
            case "COPY", [*sources, target]:
                for source in sources:
                    self._copy(source, self.folder / target)
            case "RUN", _:
                script = rest if self._changes_user else re.sub(r"chown \d+:\d+", f"chown {os.geteuid()}", rest)
                subprocess.run(["sh", "-ec", script], cwd=self.folder, env=os.environ | self.environment, check=True)
            case "USER", [account] if self._changes_user:
                user, group = map(int, account.split(":"))
                self.account = {"user": user, "group": group, "extra_groups": []}
            case _:
                assert instruction in ("USER", "VOLUME", "EXPOSE", "HEALTHCHECK", "ENTRYPOINT", "CMD")

    def _copy(self, source, target):
        rules = (self._context / ".dockerignore").read_text().split()
        assert f"!{source}" in rules, f".dockerignore keeps {source} from Docker"
        left_out = {path for rule in rules if rule[0] != "!" and rule != "*" for path in self._matches(source, rule)}
        if (path := self._context / source).is_dir():
            shutil.copytree(path, target, ignore=lambda at, names: [n for n in names if Path(at, n) in left_out])
        else:
            shutil.copy(path, target)

    def _matches(self, source, rule):
        return self._context.glob(f"{source}/{rule}" if rule.startswith("**") else rule)
