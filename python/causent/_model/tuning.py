"""The constants of the model, the default test and its search, each with its reason."""

# Series
HEAVY_KURTOSIS = 3  # beyond a Laplace's excess, a few rows would decide every sum: take ranks
CLIP = 4  # standard deviations; a Gaussian residual passes this in one row of 16,000
COSINES = 10  # of a source's rank: five waves, as fine as a thousand rows resolve
UNIT_ROOT = (4, 6)  # a unit root's Dickey-Fuller statistic is less, without and with time terms
FADING = 8  # over the root of the rows: how fast a wandering source's changes are forgotten

# Time terms
MARGIN = 2.5  # nats by which a family must shorten the description: odds of twelve to one
NOISE_ORDER = 6  # enough for a trend and two rhythms, and too few to hold a season's profile
LEAST_CYCLES = 4  # a level for each phase then spends at most a quarter of the rows
MOST_HARMONICS = 8  # reaches the week from the line of the day
LEAST_SEGMENT = 4  # rows between two steps; a shorter stretch is an outlier

# Conditions
MOST_OWN_LAGS = 24  # two years of months, or a day of hours
ORDER_COST = 1.5  # nats for each own lag: near Akaike's 1, since too few give reverse links
KEPT_ROWS = 0.75  # the share of the rows that the own past must leave, among trials and gaps
ROWS_A_COLUMN = 8  # curves and products then spend at most an eighth of the rows
JUMP = 20  # the squared score of a step in a parent; the largest of n noise scores is near 10
FLOOR = 0.15  # of the variance that the curves explain: their own error, where there is no noise
MOST_FLOOR = 3  # times the residual's variance, so that a link which explains all of it still shows
ROUNDING = 1e-9  # of a unit variance; Gram matrices resolve no less
PREDICTED = 1e-6  # a series that keeps less of its variance has nothing left to explain
LEAST_SHARING = 4  # series; among fewer, a shared factor's past cannot be told from a source's
FACTOR_ERROR = 0.03  # of what the past predicts of a hidden driver: what its estimate may miss

CALM_SCALES = (2, 8, 32)
LEAST_SPREAD = 0.1
KNEE = 2
OUTLIER = 3
TRIAL_CREDIT = 0.3
TREND_TERMS = 30
BENDING = 0.02
SHARED_SHOCKS = 0.2
STATE = 0.3
OWN_SHARE = 0.25
PAIRS_SHARE = 0.1
STRAIGHT_PRODUCT = 8
MOSTLY_TIME = 0.1

# The test
# (features, of the residual's shape and not its mean, weight). Weak links are mostly straight.
TESTS = (
    ("line", False, 0.55),
    ("square", False, 0.12),
    ("coarse", False, 0.08),
    ("fine", False, 0.06),
    ("times a parent", False, 0.06),
    ("products", False, 0.02),
    ("line", True, 0.05),
    ("coarse", True, 0.05),
    ("products", True, 0.01),
)
WINDOWS = (0.6, 0.15, 0.25)  # weights of a source's single lags, its lags together, and their sum
SHORT_LAG = 3  # lags up to this are equally likely; a longer one's weight falls as 1 / lag
ROWS_FOR_CURVES = 200  # with fewer rows, the straight line takes the other tests' weight

# The search
SOURCES_SHARE = 0.7  # of alpha; the rest is for pairs, and for a parent's further lags
TIE = 0.02  # of what a parent explains: fits closer than this differ only by their bases
SLACK = 6  # the forward steps are so much looser, since a missing parent hides the others
