"""Finding what bears on a query."""
