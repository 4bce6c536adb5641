"""The constants of the model, the default test and its search, each with its reason.

tests/model/test_tuning.py has a case for each, which fails without it. Limits on work alone stand
beside the code that they limit.
"""

from .. import _core

# Arithmetic
ROUNDING = 1e-9  # of a unit variance; Gram matrices resolve no less
PREDICTED = 1e-6  # a series that keeps less of its variance has nothing left to explain

# Any choice of terms
MARGIN = 2.5  # nats by which a term must beat chance: odds of twelve to one
ROWS_A_COLUMN = 8  # curves, products and trends then spend at most an eighth of the rows
ROWS_A_LEVEL = 4  # for a phase of a season, or between two steps; a shorter stretch is an outlier

# Series
BENDING = 0.02  # nats a row that a root or a logarithm must gain, since it bends straight links
HEAVY_KURTOSIS = 10  # beyond this excess, a few rows would decide every sum: take ranks
CLIP = 4  # standard deviations; a Gaussian residual passes this in one row of 16,000
FEATURES = 12  # of a source: itself, its square, and five waves of its rank
UNIT_ROOT = (4, 6)  # a unit root's Dickey-Fuller statistic is less, without and with time terms
ROOT_ERROR = 0.06  # the most that counts there, since a few rows rule out no root at all
FADING = 8  # over the root of the rows: how fast a wandering source's changes are forgotten
SMOOTH = 0.75  # a correlation of successive changes at which curves in a series begin to bias a sum
SHARED_SHOCKS = 0.2  # a correlation of innovations at which a unit root begins to bias a sum

# Time terms
NOISE_ORDER = 6  # enough for a trend and two rhythms, and too few to hold a season's profile
MOST_HARMONICS = 8  # reaches the week from the day's line, and places a season of narrow peaks
LEVEL_SCORE = 3  # the most that trials' levels must score: to miss them is the worse error
MOSTLY_TIME = 0.1  # where a trend leaves less of the variance, the ranks would be only time

# Conditions
MOST_OWN_LAGS = 24  # two years of months, or a day of hours
ORDER_COST = 1.5  # nats for each own lag: near Akaike's 1, since too few give reverse links
KEPT_ROWS = 0.85  # the share of the rows that the own past must leave, among trials and gaps
FLOOR = 0.3  # of the variance that the curves explain: their own error, where there is no noise
MOST_FLOOR = 5  # times the residual's variance, so that a link which explains all of it still shows
LEAST_SHARING = 4  # series; among fewer, a shared factor's past cannot be told from a source's
FACTOR_ERROR = 0.04  # of what the past predicts of a hidden driver: what its estimate may miss

# Noise
CALM_SCALES = (2, 8, 32)  # rows over which its size may persist
LEAST_SPREAD = 0.1  # of the usual: no row, and no peak of the noise, is trusted to be sharper
KNEE = 2  # robust deviations, where its tails are drawn in; normal noise keeps 99% of its power

# The test
# (a source's first features or kinds of products, so many, of the residual's shape and not its
# mean, weight). The kinds are its line times a parent, then its waves. Weak links are mostly lines.
TESTS = (
    ("features", 1, False, 0.55),
    ("features", 2, False, 0.12),
    ("features", 4, False, 0.08),
    ("features", FEATURES, False, 0.06),
    ("products", 1, False, 0.06),
    ("products", 2, False, 0.02),
    ("features", 1, True, 0.05),
    ("features", 4, True, 0.05),
    ("products", 2, True, 0.01),
)
WINDOWS = (0.6, 0.15, 0.25)  # weights of a source's single lags, its lags together, and their sum
STATE = 0.3  # the weight of its state, which is all that shows of a slow source read with noise
SHORT_LAG = 3  # lags up to this are equally likely, and every source is screened at them
LAG_DECAY = 1.5  # the power by which a longer lag's weight falls, so that sixty cost little
UNFORESEEN = 0.25  # the weight of long lags that nobody asked for, and of those that no link has
PLAIN_LINKS = 10  # a network with so many has as much say in the weights of lags as that rule
ROWS_FOR_CURVES = 200  # with fewer rows, the straight line takes the other tests' weight

# A link's kind
CURVED_SHARE = 0.05  # of what a link explains; with less in its curves, a slope describes it well
SPREAD_LEAD = 2  # times the mean's evidence, since the spread of counts follows their mean

# The search
SOURCES_SHARE = 0.7  # of alpha; the rest is for pairs, further lags and the normal approximation
PAIRS_SHARE = 0.1  # of alpha, for parents that matter only in pairs
SAME_TIME_SHARE = 0.7  # of alpha again, for the links at lag 0, each of which has two targets
SPREAD_CREDIT = 0.65  # for a same-time link that moves mean and spread, since its reverse can too
OWN_SHARE = 0.25  # of a source's, for the target's own past, which is seldom in doubt
STRAIGHT_PRODUCT = 8  # how much likelier a factor of a product is straight, as by mass action
TIE = 0.02  # of what a parent explains: fits closer than this differ only by their bases
SLACK = 6  # the forward steps are so much looser, since a missing parent hides the others

_core.tune(globals())
