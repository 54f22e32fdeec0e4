"""Audits out: as a table of trials, or whole."""
