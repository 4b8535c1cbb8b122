"""Accuracy on recordings with known texts."""
