"""Analyses of reasoning behaviours, each beside its view."""
