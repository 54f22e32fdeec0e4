"""The parts of the Behaviours page."""
