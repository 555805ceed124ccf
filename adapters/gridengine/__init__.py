"""Grid Engine and its descendants, through their commands."""
