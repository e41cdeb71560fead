"""Shortening tool histories."""
