"""The course as a static site. `page/` draws, and `bridge.py` does all the thinking for it."""
