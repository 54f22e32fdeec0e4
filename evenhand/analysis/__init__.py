"""From stored trials to scores, comparisons and findings."""
