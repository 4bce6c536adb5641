"""The progress bar."""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .checks import flag
from .optional import optional

_PATIENCE = 2.0  # seconds before a run counts as long


@contextmanager
def progress_bar(
    progress: bool | None, total: int, finished: int, unit: str
) -> Iterator[Callable[[], object]]:
    """Yield a function to call after each step."""
    if not (_watched() if progress is None else flag("progress", progress)):
        yield lambda: None
        return
    when = {} if progress else {"delay": _PATIENCE, "leave": False}
    with optional("tqdm").tqdm(total=total, initial=finished, unit=unit, **when) as bar:
        yield bar.update


def _watched() -> bool:
    """Whether someone would see a bar, and it can be drawn."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    terminal = sys.stderr is not None and sys.stderr.isatty()
    return (terminal or hasattr(shell, "kernel")) and importlib.util.find_spec("tqdm") is not None
