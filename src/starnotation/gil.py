"""Loads the first compiled module, which turns the GIL on in a free-threaded Python.

The compiled classes fill their fields on first use and without locks, so they cannot be declared
safe without the GIL. The manual says so, and Python's warning is not repeated on every run.
"""

import warnings
from importlib import import_module

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "The global interpreter lock", RuntimeWarning)
    import_module("starnotation.rules.kernel")
