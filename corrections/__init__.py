"""Worked answers. Each is also the source of its stub and of its hints."""
