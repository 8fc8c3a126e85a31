"""Building the knowledge base from extracted articles. The folder above reads it."""
