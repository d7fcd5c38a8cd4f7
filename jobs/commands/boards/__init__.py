"""The commands that work on single boards."""
