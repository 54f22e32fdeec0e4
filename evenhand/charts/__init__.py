"""Figures, shared by the screen, the exports and the report."""
