"""The shapes of requests, replies and events. They need pydantic alone, so that the client can share them."""
