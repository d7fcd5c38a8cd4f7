"""A folder as Matplotlib figures. They are made without pyplot, so the caller's figures and back end stay as they are.

`gallery.py` says which there are. docs/figures.md says how to read each.
"""
