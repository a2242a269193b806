"""The solver's kernels."""
