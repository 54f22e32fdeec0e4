"""The kinds of result file."""
