"""Gets units counted by other processes, on this machine or under Dask."""
