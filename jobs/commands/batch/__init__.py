"""The commands of the batch job. Each parses, calls `jobs.api` and prints."""
