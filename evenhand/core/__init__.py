"""Errors, paths, ids, wording, and the types that every layer shares."""
