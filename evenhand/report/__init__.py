"""The report, the scorecard, the slides and the gate: an audit made fit to show."""
