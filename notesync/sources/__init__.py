"""Which notes are subjects, and which lines are about each. Nothing here touches the disk."""
