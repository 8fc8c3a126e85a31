"""Fitting what links to a catalogue."""
