"""Checks of single options."""

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np

from .errors import InputError, InputTypeError, Option


def whole(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> int:
    """Return the option `name` as an int, if it is one from `least` to `most`."""
    if type(value) is int and least <= value <= most:
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputTypeError(Option(name), f" must be a whole number, not {value!r}")
    real(name, value, least, most)
    return int(value)


def real(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    """Return the option `name` as a float, if it is a finite one from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputTypeError(Option(name), f" must be a number, not {value!r}")
    number = float(value)
    if not math.isfinite(number):
        raise InputError(Option(name), f" must be finite, not {value}")
    if number < least:
        raise InputError(Option(name), f" must be at least {least}, not {value}")
    if number > most:
        raise InputError(Option(name), f" must be at most {most}, not {value}")
    return number


def choice(name: str, value: Any, allowed: Collection[str]) -> str:
    """Return the option `name`, if it is among `allowed`."""
    if not isinstance(value, str) or value not in allowed:
        raise InputError(
            Option(name), f" must be one of {', '.join(map(repr, allowed))}, not {value!r}"
        )
    return value


def log_of_base(base: Any) -> float:
    """Return the nats in one unit of `base`."""
    if isinstance(base, str):
        if base != "e":
            raise InputError(Option("base"), f' must be a number or "e", not {base!r}')
        return 1.0
    if real("base", base) <= 1:
        text = f" must be greater than 1, not {base}; "
        raise InputError(Option("base"), text, Option("base", 2), " gives bits")
    return math.log(base)


def flag(name: str, value: Any) -> bool:
    """Return the option `name`, if it is a bool."""
    if not isinstance(value, bool | np.bool_):
        raise InputTypeError(Option(name), f" must be True or False, not {value!r}")
    return bool(value)


def seed_of(rng: Any) -> int:
    """Return a whole number that, given as `rng`, repeats the result."""
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(f"rng must be None, a seed or a numpy Generator: {error}") from None
    return int(rng) if isinstance(rng, numbers.Integral) else int(generator.integers(2**53))


def unit_name(nats: float) -> str:
    """Name the unit that holds so many nats."""
    return {1.0: "nats", math.log(2): "bits"}.get(nats, f"base-{math.exp(nats):g} units")


def log_of_unit(name: str) -> float:
    """Return the nats in a unit of this name."""
    return {"nats": 1.0, "bits": math.log(2)}.get(name) or math.log(float(name[5:-6]))


def is_auto(name: str, value: Any) -> bool:
    """Whether an option that takes a whole number is "auto"."""
    if isinstance(value, str) and value != "auto":
        raise TypeError(f'{name} must be a whole number or "auto", not {value!r}')
    return isinstance(value, str)
