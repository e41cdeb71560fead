"""The rules of memory. Nothing here touches a clock, a model or a store."""
