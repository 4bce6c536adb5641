"""`python -m causent --cmakedir` prints the folder to give CMake as `causent_DIR`."""

import argparse
from pathlib import Path

from . import _core

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m causent")
    parser.add_argument(
        "--cmakedir", action="store_true", required=True, help="print the folder for causent_DIR"
    )
    parser.parse_args()
    # Beside the extension, which an editable install keeps apart from the Python sources.
    print(Path(_core.__file__).parent / "native" / "lib" / "cmake" / "causent")
