"""Local values from the density of the maximum-likelihood Gaussian."""

import numpy as np
from scipy.stats import multivariate_normal


def surprise(*tables):
    table = np.hstack(tables)
    if table.shape[1] == 0:
        return np.zeros(len(table))
    return -multivariate_normal(table.mean(axis=0), np.cov(table.T, bias=True)).logpdf(table)


def entropy(x, z):
    return surprise(x, z) - surprise(z)


def information(x, y, z):
    return surprise(x, z) + surprise(y, z) - surprise(x, y, z) - surprise(z)
