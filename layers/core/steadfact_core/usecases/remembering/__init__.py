"""Taking in messages and memories."""
