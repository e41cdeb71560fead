"""Places in a text, which the domain and the rules of text both speak of."""

Span = tuple[int, int]

BLANK = "\0"
"""Forgotten characters are overwritten, not removed, so every span into a message stays right."""
