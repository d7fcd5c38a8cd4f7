"""The board viewer: one HTML page that works offline."""
