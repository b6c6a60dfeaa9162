"""Array types. Scores are natural logarithms throughout."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

IMPOSSIBLE = -np.inf
