"""Remembers and recalls, in this process. Needs the `local` extra, and keeps its data in ./memory."""

from steadfact import Steadfact

with Steadfact.local("memory") as memory:
    memory.add("kim", "I'm allergic to peanuts.", wait=True)
    print(memory.context("kim", "Which snacks are safe for me to eat?").prompt)
