"""The dashboard: navigation and theme."""
