"""What only a stored model of an earlier format needs. Only the loader imports this folder."""
