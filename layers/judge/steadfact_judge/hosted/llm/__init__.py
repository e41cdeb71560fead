"""A chat model as a reader and a judge. One set of prompts and schemas serves every transport."""
