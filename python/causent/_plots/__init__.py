"""Pictures of results. Only the `plot` methods import this package, so matplotlib is an extra."""

from .._support.optional import optional

optional("matplotlib")  # where it is missing, fail with the install command
