"""Linking to the entries of a catalogue, which is laid over the wiki of its base, if any."""
