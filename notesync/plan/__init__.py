"""What each subject needs, and what goes next. Nothing here touches the disk or the state."""
