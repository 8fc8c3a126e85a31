"""Fitting a linker. Nothing here runs when a model is used. Internal."""
