"""CuPUL (Li et al., 2025): curriculum positive-unlabelled learning."""
