"""What spaCy sees: factories, registered functions and Doc conversion."""
