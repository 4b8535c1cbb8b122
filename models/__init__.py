"""Shipped images: models, the town list and the demo clip."""
