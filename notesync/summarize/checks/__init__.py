"""What code can tell about a model's reply."""
