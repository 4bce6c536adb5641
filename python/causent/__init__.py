"""Find which time series drive which, by causation entropy."""

from . import simulate
from ._api.compare import compare
from ._api.discover import discover
from ._api.measures import (
    active_information,
    causation_entropy,
    entropy,
    entropy_rate,
    mutual_information,
    transfer_entropy,
)
from ._api.pairwise import pairwise
from ._api.response import response
from ._api.stability import stability
from ._api.track import track
from ._core import __version__
from ._results.answers import Comparison, Response, Stability, Track
from ._results.estimate import Estimate
from ._results.network import Link, Network
from ._results.pairwise import Pairwise
from ._results.significance import StatisticalTest
from ._support.errors import CausentWarning
from .estimators import KSG, Binned, Discrete, Gaussian, Ordinal

__all__ = [
    "KSG",
    "Binned",
    "CausentWarning",
    "Comparison",
    "Discrete",
    "Estimate",
    "Gaussian",
    "Link",
    "Network",
    "Ordinal",
    "Pairwise",
    "Response",
    "Stability",
    "StatisticalTest",
    "Track",
    "__version__",
    "active_information",
    "causation_entropy",
    "compare",
    "discover",
    "entropy",
    "entropy_rate",
    "mutual_information",
    "pairwise",
    "response",
    "simulate",
    "stability",
    "track",
    "transfer_entropy",
]
