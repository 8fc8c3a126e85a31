"""Giving every entity a type: seeds from the infoboxes, and a classifier learnt from them."""
