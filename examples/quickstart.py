"""Recover the chain z -> y -> x from three coupled chaotic series."""

import causent as ce

chain = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]  # [source, target], in the order x, y, z
x, y, z = ce.simulate.oscillators(chain, epsilon=0.3, steps=1000, rng=0).T

print("From z to x,", ce.transfer_entropy(z, x), "- but only by way of y:")
print(ce.discover({"x": x, "y": y, "z": z}, rng=0))
