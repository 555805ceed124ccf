"""Fetches jobs' inputs before they run, and delivers their outputs after."""
