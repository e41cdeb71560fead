"""Plans and their archives. They are blobs apart from the ledger, so a plan never touches long-term memory."""
