"""The neural span model. Torch only: nothing here knows spaCy."""
