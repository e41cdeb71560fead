"""Each user's commits, and the cached folds over them."""
