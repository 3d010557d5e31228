"""Many seeds, learning curves, and the error against the exact answer."""
