"""Find which time series drive which, by causation entropy."""
