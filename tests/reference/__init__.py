"""Slow, literal versions of the formulas. They share no code with the package.

Tables have one row a sample; an absent Z has no columns. Results are local values, in nats.
"""
