"""The public functions: check the options, make a dataset, compute, return a result."""
