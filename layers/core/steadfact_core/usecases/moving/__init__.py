"""Exporting and importing a user's data."""
