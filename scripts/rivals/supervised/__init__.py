"""Nested recognisers that were made for a fully labelled corpus."""
