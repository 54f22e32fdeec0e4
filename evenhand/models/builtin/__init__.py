"""Models that run on this machine, through llama.cpp."""
