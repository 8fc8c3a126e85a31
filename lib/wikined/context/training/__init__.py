"""Training the context model. The folder above reads it."""
