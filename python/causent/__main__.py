"""`python -m causent` is the command line; `--cmakedir` prints the folder for `causent_DIR`."""

import sys
from pathlib import Path

from . import _core, cli

if __name__ == "__main__":
    if sys.argv[1:] != ["--cmakedir"]:
        sys.exit(cli.main())
    # Beside the extension, which an editable install keeps apart from the Python sources.
    print(Path(_core.__file__).parent / "native" / "lib" / "cmake" / "causent")
