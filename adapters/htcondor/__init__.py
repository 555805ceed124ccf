"""HTCondor, through its commands."""
