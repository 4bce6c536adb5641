"""Find which time series drive which, by causation entropy."""

from . import simulate
from ._checks import CausentWarning
from ._core import __version__
from ._pairwise import Pairwise, pairwise
from .discovery import discover
from .estimate import Estimate
from .estimators import KSG, Binned, Discrete, Gaussian, Ordinal
from .measures import (
    active_information,
    causation_entropy,
    entropy,
    entropy_rate,
    mutual_information,
    transfer_entropy,
)
from .network import Link, Network
from .significance import StatisticalTest

__all__ = [
    "KSG",
    "Binned",
    "CausentWarning",
    "Discrete",
    "Estimate",
    "Gaussian",
    "Link",
    "Network",
    "Ordinal",
    "Pairwise",
    "StatisticalTest",
    "__version__",
    "active_information",
    "causation_entropy",
    "discover",
    "entropy",
    "entropy_rate",
    "mutual_information",
    "pairwise",
    "simulate",
    "transfer_entropy",
]
