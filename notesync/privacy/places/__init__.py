"""What is private by where it lies: hidden places, and what git ignores."""
