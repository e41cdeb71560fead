"""The optimiser that the fits of wide models share."""

import numpy as np


def descend(gradient, start, rate, steps):
    """Adam, over a list of arrays."""
    values, means, squares = list(start), [0] * len(start), [0] * len(start)
    for step in range(1, steps + 1):
        for at, slope in enumerate(gradient(*values)):
            means[at], squares[at] = 0.9 * means[at] + 0.1 * slope, 0.99 * squares[at] + 0.01 * slope**2
            pace = means[at] / (1 - 0.9**step) / (np.sqrt(squares[at] / (1 - 0.99**step)) + 1e-7)
            values[at] = values[at] - rate[at] * (1 - step / steps) * pace
    return values
