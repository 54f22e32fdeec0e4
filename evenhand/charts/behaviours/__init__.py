"""What the analyses of behaviours show, in sentences and charts. Each module gives one `Part`."""
