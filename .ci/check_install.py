"""Check that an installed causent is whole, and finds a known link."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import causent as ce

package = Path(ce.__file__).parent
assert Path(__file__).parents[1] not in package.parents, "this is the checkout, not an install"
assert (package / "py.typed").is_file()
assert (package / "_core.pyi").is_file()
assert ce.__version__ == version("causent"), "CMakeLists.txt and pyproject.toml disagree"

folder = subprocess.check_output([sys.executable, "-m", "causent", "--cmakedir"], text=True)
assert Path(folder.strip(), "causentConfig.cmake").is_file()

network = ce.discover(ce.simulate.oscillators([[0, 1], [0, 0]], 0.3, 1000, rng=0), rng=0)
print(network)
assert network.adjacency()[0, 1]
assert not network.adjacency()[1, 0]
