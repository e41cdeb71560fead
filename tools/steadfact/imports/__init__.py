"""Reads files of past conversations, and sends them. Not part of the public API."""
