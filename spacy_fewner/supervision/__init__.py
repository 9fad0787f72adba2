"""Span targets, and the methods that make them and learn from them."""
