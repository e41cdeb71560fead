"""What the Makefile runs to build and deploy. None of it is installed."""
