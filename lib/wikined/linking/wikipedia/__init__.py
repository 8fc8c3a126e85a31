"""The back end of a wiki, which links by the statistics of its anchors."""
