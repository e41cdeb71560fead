"""Names a project's space after its folder, so that one set-up serves every project."""

import subprocess
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from steadfact_core.domain.owners import MAX_USER_ID


def space_of(folder: Path, user_id: str) -> str:
    """All clones of a repository share one. A folder without a remote has the user's own: paths recur elsewhere."""
    if remote := _remote(_git(folder, "config", "--get", "remote.origin.url")):
        name = f"repo:{remote}"
    else:
        common = _git(folder, "rev-parse", "--git-common-dir")  # the same from any subfolder or worktree
        top = (folder / common).resolve() if common else folder.resolve()
        name = f"folder:{user_id}:{top.as_posix().removesuffix('/.git')}"
    if len(name) <= MAX_USER_ID:
        return name
    return f"{name[: MAX_USER_ID - 17]}~{sha256(name.encode()).hexdigest()[:16]}"


def _remote(url: str) -> str | None:
    """The host and the path, whatever the protocol, and without the credentials that a URL may hold."""
    parts = urlsplit(url if "://" in url else "ssh://" + url.replace(":", "/", 1))
    if ":" not in url or not parts.hostname:  # another folder
        return None
    return f"{parts.hostname}/{parts.path.strip('/').removesuffix('.git')}".lower()


def _git(folder: Path, *arguments: str) -> str:
    """Empty outside a repository, or without git."""
    try:
        command = ["git", "-C", str(folder), *arguments]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""
