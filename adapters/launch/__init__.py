"""The launch script that every job runs in, and the record that it leaves."""
