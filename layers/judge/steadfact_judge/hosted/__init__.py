"""Judges that ask a hosted model. Each lives in a module of its own, so that only its SDK is imported."""
