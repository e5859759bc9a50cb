"""What is private in a file: marks, how much they hide, and secrets."""
