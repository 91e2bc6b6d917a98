"""The result file, and what is computed from result files alone."""
