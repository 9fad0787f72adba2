"""Published methods, as heads on the encoder and training loop of spacy_fewner."""
