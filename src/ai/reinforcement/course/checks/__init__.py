"""What the tests of `tests/course/` are written with."""
