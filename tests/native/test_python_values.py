"""The native tests compare with a file, which must hold what Python gives."""

from numpy.testing import assert_allclose
from python_values import FILE, values


def test_the_file_is_current():
    saved = {name: row for name, *row in map(str.split, FILE.read_text().splitlines())}
    current = values()
    assert saved.keys() == current.keys()
    for name, row in saved.items():
        remedy = f"if {name} is meant to change, run tests/native/python_values.py"
        assert_allclose(current[name], list(map(float, row)), rtol=0, atol=1e-11, err_msg=remedy)
