"""From tokens to users and accounts."""
