"""The experiments of Sutton and Barto (second edition), one script each, on the public API."""
