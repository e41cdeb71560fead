"""The memory service: its rules, use cases, HTTP edge and storage. Internal: it may change in any release."""

import os

# Read when NumPy loads. Its threads would spin after each product of matrices, on the cores that a model needs next.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
