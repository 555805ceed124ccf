"""What the administrator's commands do."""
