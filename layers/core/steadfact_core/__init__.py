"""The memory service: its rules, use cases, HTTP edge and storage. Internal: it may change in any release."""
