"""The parts of the New audit page."""
