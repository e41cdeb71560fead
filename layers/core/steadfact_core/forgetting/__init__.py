"""What a deletion must reach, and what must not come back. It joins the domain to the rules of text."""
