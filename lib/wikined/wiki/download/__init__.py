"""Finding and fetching the files of a Wikimedia dump. Internal."""
