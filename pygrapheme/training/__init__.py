"""From recordings to a model image. Needs the `train` extra."""
