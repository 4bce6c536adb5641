"""How long the command line takes to read a file, beside `pandas.read_csv`."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from causent.cli import main
from timing import duration, header, row, timed

if __name__ == "__main__":
    numbers = pd.DataFrame(
        np.random.default_rng(0).normal(size=(50_000, 10)), columns=[*"abcdefghij"]
    )
    dated = numbers.round(4).set_axis(pd.date_range("2000", periods=50_000, freq="h", name="when"))
    header("50,000 x 10", "pandas.read_csv", "causent measure", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        path, result = Path(folder, "table.csv"), str(Path(folder, "result.txt"))
        # The estimate is the cheapest there is, so nearly all of the time is reading.
        command = [
            "measure",
            str(path),
            "--measure=entropy",
            "--source=a",
            "--bins=2",
            "-o",
            result,
        ]
        for title, text in {
            "4 decimals": numbers.round(4).to_csv(index=False),
            "17 digits": numbers.to_csv(index=False),
            "With ISO dates": dated.to_csv(),
            "With dates such as 31.01.2024 13:00": dated.to_csv(date_format="%d.%m.%Y %H:%M"),
        }.items():
            path.write_text(text)
            theirs, (ours, status) = timed(pd.read_csv, path)[0], timed(main, command)
            assert status == 0
            row(title, duration(theirs), duration(ours), f"{ours / theirs:.2g}x")
