"""Schedulers behind one contract."""
