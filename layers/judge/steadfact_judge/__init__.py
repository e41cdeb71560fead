"""Judges that advise on statements and tool histories, and never write."""
