"""The host's side of the emulated head unit."""
