"""What a ledger holds. The names and the order of fields here are the stored format."""
