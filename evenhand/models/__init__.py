"""Reasoning modes, calls to models, the built-in model and prices."""
