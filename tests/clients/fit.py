"""scikit-learn reaches SciPy's BLAS from its own threads, and steers it with threadpoolctl."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge

random = np.random.default_rng(1)
x = random.normal(size=(2000, 120)) + 3 * (np.arange(2000) % 4)[:, None]
print(f"ridge {Ridge().fit(x, np.sin(x).sum(axis=1)).coef_.sum():.8g}")
print(f"k-means {KMeans(4, n_init=1, random_state=1).fit(x).inertia_:.8g}")
