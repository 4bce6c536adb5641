"""The search for one target's parents."""
