"""Nested entity recognition for spaCy, from little supervision."""
