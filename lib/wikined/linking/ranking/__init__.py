"""Scoring candidates with stored trees. Internal."""
