import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from pybiomark.classification import ShrunkenLDA


def test_without_outliers_or_shrinkage_lda_is_scikit_learn_s():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 3
    # Two-valued noise stays within the clipping bounds.
    x = rng.choice([-1.0, 1.0], (60, 4)) + rng.normal(0, 0.3, (3, 4))[y]
    ours = ShrunkenLDA(shrinkage=1e-7).fit(x, y)
    x = x.clip(*ours.model_.bounds)
    theirs = np.log(LinearDiscriminantAnalysis(solver="lsqr").fit(x, y).predict_proba(x))
    scores = np.log(ours.predict_proba(x))
    # scikit-learn divides the pooled squares by n, and we by n - 3.
    expected = (theirs - theirs[:, :1]) * 57 / 60
    np.testing.assert_allclose(scores - scores[:, :1], expected, atol=1e-5)
