"""Takes text that has become private out of blocks and the state, and keeps it out."""
