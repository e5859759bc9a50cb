"""What changed on the disk: the observer, the scan, and what is never read."""
