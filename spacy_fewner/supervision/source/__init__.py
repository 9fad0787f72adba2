"""Training on labelled corpora of other domains, ahead of any user's task."""
