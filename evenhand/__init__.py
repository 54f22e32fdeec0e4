"""Audit language models for social bias, with reasoning on and off."""
