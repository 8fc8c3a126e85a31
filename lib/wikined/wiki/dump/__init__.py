"""Reading dump files: compression, the XML around the pages, and SQL tables. Internal."""
