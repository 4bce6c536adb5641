"""The `causent` command."""

import os
import re
import sys
import warnings
from collections.abc import Sequence

from .._support.errors import CausentWarning
from ._commands import HISTORIES, flag
from ._parser import UsageError, parser

__all__ = ["main"]

# The library's messages name its arguments; here the user typed flags.
_OPTION = re.compile(
    rf"(?<![-\w'])(max_lag|nan_policy|n_tests|ksg_id|{'|'.join(HISTORIES)}|(base|method)(?==))"
    r'(?![\w\'])(="?(\w+)"?)?'
)
_PHRASES = {
    "`trials`": "--trials",
    "reset the index if it is not time": "--exclude the column if it is not time",
    "rng (its seed": "--seed (its seed",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status: 1 for bad input, 2 for bad usage."""
    try:
        args = parser().parse_args(argv)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", CausentWarning)
            args.run(args)
    except SystemExit:  # after --help or --version
        return 0
    except UsageError as error:
        _say("error", str(error))
        return 2
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        _say("error", "interrupted")
        return 130
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except (ValueError, TypeError, ImportError, MemoryError) as error:
        _say("error", str(error) or "out of memory")
        return 1
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        _say("warning", message)
    return 0


def _say(kind: str, message: str) -> None:
    message = _OPTION.sub(lambda m: flag(m[1]) + (f" {m[4]}" if m[4] else ""), message)
    for phrase, replacement in _PHRASES.items():
        message = message.replace(phrase, replacement)
    print(f"causent: {kind}: {' '.join(message.splitlines())}", file=sys.stderr)
