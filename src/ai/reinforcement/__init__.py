"""Tabular reinforcement learning, to learn from and to teach with.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that a script
pays for SciPy, Gymnasium, Matplotlib or Numba only when it needs them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
