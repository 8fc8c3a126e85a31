"""The context model: what the words around a name call for, learnt from all anchors. Internal."""
