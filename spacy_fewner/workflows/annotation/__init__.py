"""Annotate an archive of any size: in batches, resumably, here or on a cluster."""
