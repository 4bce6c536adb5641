"""Surrogates, and p-values from them."""
