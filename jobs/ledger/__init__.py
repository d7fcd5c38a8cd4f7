"""The ledger, which stores every finished unit."""
