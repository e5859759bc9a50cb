"""What drives the heartbeat: once, or until stopped."""
