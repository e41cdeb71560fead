"""Whether secrets are redacted, and talk about them left whole: `python -m tests.benchmarks.redaction`.

The texts are model-written and model-labelled, and every secret in them is invented. The tuning part guides the rules,
and its misses are listed. The test part is for measuring only.
"""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from steadfact_core.text.secrets import redact, secret_spans

FIXTURES = Path(__file__).parent.parent / "fixtures"
PARTS = {"tuning": FIXTURES / "secrets-tuning.jsonl", "test": FIXTURES / "secrets.jsonl"}


def is_right(text, secret):
    """A secret counts as redacted only when no letter or digit of it is left."""
    if secret is None:
        return redact(text) == text
    hidden, start = {at for span in secret_spans(text) for at in range(*span)}, text.index(secret)
    is_covered = all(at in hidden for at, character in enumerate(secret, start) if character.isalnum())
    return is_covered and secret not in redact(text)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="test")
    part = parser.parse_args().part
    rows = list(map(json.loads, PARTS[part].read_text(encoding="utf-8").splitlines()))
    for name, has_secret in (("secrets redacted", True), ("other texts left whole", False)):
        group = [row for row in rows if bool(row["secret"]) == has_secret]
        misses = [row["text"] for row in group if not is_right(row["text"], row["secret"])]
        print(f"{name}: {len(group) - len(misses)} of {len(group)}")
        for text in misses if part == "tuning" else ():
            print(f"  {text}", file=sys.stderr)


if __name__ == "__main__":
    main()
