"""Find a dictionary's terms in text."""
