"""Running a function over shards, on threads, processes or a cluster. Internal."""
