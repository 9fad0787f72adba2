"""Methods that compare spans with a support set, and learn to do so in episodes."""
