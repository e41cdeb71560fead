"""What a caller can do. Each use case takes a `Call` and a validated request, and returns a reply."""
