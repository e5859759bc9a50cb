"""The self-check, the loop detector and the audit."""
