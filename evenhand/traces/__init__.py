"""Labelling, searching and reading reasoning traces."""
