"""`notesync mcp`: the server, and what it may say."""
