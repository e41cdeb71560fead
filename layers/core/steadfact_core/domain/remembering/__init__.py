"""The rules by which memories and instructions are made and changed."""
