"""Working out the words of a template, from its page in the dump or from a rule."""
