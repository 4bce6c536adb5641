"""Files that are written whole or not at all, and versioned JSON."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._core import __version__

PathLike = str | os.PathLike[str]


def write_atomically(path: PathLike, content: bytes) -> None:
    """Replace the file at `path`, so that a kill at any moment leaves the old one or the new."""
    path = Path(path)
    if path.exists() and not path.is_file():  # a pipe or a device must stay one
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".causent-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def document(kind: str, version: int, fields: dict[str, Any]) -> str:
    """Return the JSON of a `kind` of file."""
    head = {"format": f"causent.{kind}", "version": version, "causent": __version__}
    return json.dumps(head | fields, indent=1, allow_nan=False) + "\n"


@contextmanager
def opened(path: PathLike, kind: str, newest: int) -> Iterator[dict[str, Any]]:
    """Yield the fields of a `document`. A fault in using them is reported as damage to the file."""
    try:
        fields = json.loads(Path(path).read_bytes()) if not Path(path).is_dir() else None
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != f"causent.{kind}":
        raise ValueError(f"{path} is not a causent {kind}, or is cut short; give another path")
    if type(fields.get("version")) is not int or fields["version"] < 1:
        raise ValueError(f"{path} is a damaged {kind}: its version is {fields.get('version')!r}")
    if fields["version"] > newest:
        raise ValueError(
            f"{path} is a {kind} of format version {fields.get('version')}, but causent "
            f"{__version__} reads up to {newest}; upgrade causent"
        )
    try:
        yield fields
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is a damaged {kind}: {cause}") from None
