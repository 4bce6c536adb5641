"""A target given its conditions: time terms, features and regression."""
