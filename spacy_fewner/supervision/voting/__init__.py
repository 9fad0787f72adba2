"""The default way to find the names that a dictionary lacks."""
