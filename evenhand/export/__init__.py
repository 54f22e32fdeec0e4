"""Exporting an audit, whole or as a table of trials."""
