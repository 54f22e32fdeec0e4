"""Logs of past decisions or scores: proposed from their columns, and described by their owner."""
