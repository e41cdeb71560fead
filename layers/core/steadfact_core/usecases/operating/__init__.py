"""Running the service for a whole project."""
