"""From accepted messages to memories: the background work that needs the models."""
