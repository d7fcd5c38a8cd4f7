"""The CSV and Parquet tables."""
