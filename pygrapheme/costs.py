"""The steps in which the core counts a negative logarithm of a probability."""

NAT = 64
LIST_NAT = 16
"""Of the priors in a list."""
