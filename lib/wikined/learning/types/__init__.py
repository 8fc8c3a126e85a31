"""Giving entities their types: seeds from the infoboxes, and a classifier learnt from them."""
