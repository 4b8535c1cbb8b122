"""`make bench` runs these; docs/measurements.md has the results."""
