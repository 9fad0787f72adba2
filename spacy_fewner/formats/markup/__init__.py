"""XML: TEI, and other files that mark entities with elements."""
