"""MemOS Cloud's API, translated to and from this service's use cases."""
