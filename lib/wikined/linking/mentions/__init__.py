"""The spans to link: found in raw text, or given and checked. Internal."""
