"""Background work, done by the leader of each DRMS."""
