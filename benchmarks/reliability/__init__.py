"""Scripts that try the service under crashes, load and bad input. Each exits non-zero on failure."""
