"""One pass over the vault, and everything in it that changes the state or a note."""
