"""What `make budget` measures. Each module has `measure()`, which gives figures by heading."""
