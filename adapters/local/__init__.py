"""The embedded scheduler, which runs jobs on the gateway's own host."""
