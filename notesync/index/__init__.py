"""Commits what a scan found: subjects, sources, fingerprints, and the purge of what is private."""
