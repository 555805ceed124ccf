"""Users' files. Each operation is a small shell script that runs as their account."""
