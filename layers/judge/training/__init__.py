"""Rebuilds the embedded judge's weights from `data/`. Only this package needs PyTorch."""
