"""What the test of an exercise is written with. `docs/exercises.md` describes each name."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
