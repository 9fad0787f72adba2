"""Methods that learn from the matches of a dictionary in raw text."""
