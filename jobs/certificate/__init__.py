"""The files that make an exported folder a certificate."""
