"""Says which counts stand and which are in doubt, and publishes those that stand. Start at `judging.py`."""
