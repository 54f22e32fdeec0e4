"""The Python API, which `evenhand` exports."""
