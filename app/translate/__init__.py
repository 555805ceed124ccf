"""From what users write to what schedulers get."""
