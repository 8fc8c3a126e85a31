"""What runs when a model links text. Internal."""
