"""Finding the mentions of a wiki's entities in raw text."""
