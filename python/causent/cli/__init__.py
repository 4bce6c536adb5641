"""The `causent` command."""

import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence

from .._support.errors import CausentWarning, Message, Option, Part, Row
from ._commands import flag
from ._parser import UsageError, parser

__all__ = ["main"]

_SPELLINGS = {
    "rng": "--seed",
    "links": "--link",
    "exclude": "leave it out with --exclude",
    "date_format": "--date-format, or --skip-footer for totals",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status: 1 for bad input, 2 for bad usage."""
    args, said = Namespace(lines=None), set()

    def say(kind: str, message: object) -> None:
        parts = message.parts if isinstance(message, Message) else [str(message)]
        text = " ".join("".join(_spelled(part, args) for part in parts).splitlines())
        if text not in said:
            said.add(text)
            print(f"causent: {kind}: {text}", file=sys.stderr, flush=True)

    try:
        parser().parse_args(argv, args)
        with warnings.catch_warnings():
            warnings.simplefilter("always", CausentWarning)
            warnings.showwarning = lambda message, *_, **__: say("warning", message)
            args.run(args)
    except SystemExit:  # after --help or --version
        return 0
    except UsageError as error:
        say("error", error)
        return 2
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        say("error", "interrupted")
        return 130
    except OSError as error:
        say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ValueError, TypeError, ImportError, MemoryError) as error:
        say("error", error if str(error) else "out of memory")
        return 1
    return 0


def _spelled(part: Part, args: Namespace) -> str:
    """Return a part of a message in the command line's terms: flags, and the file's lines."""
    if isinstance(part, Option):
        value = "" if part.value in (None, ...) else f" {part.value}"
        return _SPELLINGS.get(part.name, part.name if " " in part.name else flag(part.name)) + value
    if isinstance(part, Row) and args.lines is not None:
        return f"line {args.lines[part.number]}"
    return str(part)
