"""Labels on reasoning traces, and what they say about biased answers."""
