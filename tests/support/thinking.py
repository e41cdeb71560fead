"""A stand-in for Claude's check on preserved thinking, written from its documentation and apart from our own code.

A thinking block is valid while all other content before it is as it was when the block was written, and while the
block before it, if any is sent, is the one that stood there then. Cache marks may move.
"""

from copy import deepcopy


class Refused(Exception):
    pass


class Claude:
    def __init__(self):
        self._written = {}
        self.replayed = []
        """For each request, the numbers of the replies whose thinking it held."""

    def answer(self, messages):
        """Checks a request, and returns the signature for the thinking of its reply."""
        before, thoughts = [], []
        for at, message in enumerate(messages):
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                if signature := block.get("signature") or _bedrock_signature(block):
                    prefix, earlier = self._written[signature]
                    if prefix != before or (thoughts and thoughts[-1:] != earlier):
                        raise Refused(f"messages.{at}: the block is bound to a different conversation")
                    thoughts.append(signature)
                elif "cachePoint" not in block:
                    before.append((message["role"], {**block, "cache_control": None}))
            before += message.get("calls", [])
        self.replayed.append(list(map(int, thoughts)))
        signature = str(len(self.replayed))
        self._written[signature] = deepcopy(before), thoughts[-1:]
        return signature


def _bedrock_signature(block):
    return block.get("reasoningContent", {}).get("reasoningText", {}).get("signature")
