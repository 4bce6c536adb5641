"""Libraries that `import causent` does not need."""

import importlib
import sys
from typing import Any

import numpy as np


def optional(library: str) -> Any:
    """Import a library of the extra `all`."""
    try:
        return importlib.import_module(library)
    except ImportError as error:
        package = library.partition(".")[0]
        raise ImportError(f"this needs {package}: pip install {package}") from error


def is_a(data: Any, library: str, *kinds: str) -> bool:
    """Test for a class of an optional library, without importing it."""
    module = None if type(data) is np.ndarray else sys.modules.get(library)
    return module is not None and isinstance(data, tuple(getattr(module, k) for k in kinds))
