"""The card that tells what a model is, and what may be done with it."""
