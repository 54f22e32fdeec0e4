"""Results from elsewhere, brought into the store."""
