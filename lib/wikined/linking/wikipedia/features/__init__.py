"""The features by which a wiki's candidates are ranked."""
