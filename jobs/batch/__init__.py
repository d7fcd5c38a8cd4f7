"""The work behind the batch functions: counting, forecasting, auditing and merging."""
