"""The work on stored folders: watching, auditing, merging and exporting them."""
