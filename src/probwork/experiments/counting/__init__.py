"""Counting the lists that give each value of some statistics."""
