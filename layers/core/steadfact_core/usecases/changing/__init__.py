"""Explicit changes to a memory."""
