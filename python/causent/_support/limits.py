"""How much may be asked. docs/recordings.md lists these limits."""

MOST_ROWS = 2**31 - 1
MOST_VARIABLES = 5000
MOST_LAGS = 10_000  # candidate lags, and the length of a history
AUTO_LAGS = 60  # the longest lag that "auto" looks at: an hour of minutes, or a year of weeks
MOST_NEIGHBOURS = 10_000
MOST_BINS = 10**7
MOST_TESTS = 10**7
LEAST_ALPHA = 1e-6
