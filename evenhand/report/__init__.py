"""The report, the scorecard and the slides: an audit made fit to show."""
