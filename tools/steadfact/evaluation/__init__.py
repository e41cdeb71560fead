"""Scores a judge on the project's labelled histories, by what the real handlers store."""
