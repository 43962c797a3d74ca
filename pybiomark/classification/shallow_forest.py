"""The forest of the intragene methylation paper."""

from pybiomark.classification.forest import RandomForest


class ShallowForest(RandomForest):
    """A `RandomForest` of 1,000 trees of depth 3, in which the classes weigh the same.

    The options and attributes are `RandomForest`'s; `balanced=False` is the paper's forest.
    """

    criterion = "gini"
    max_features = "sqrt"
    importance = False

    def __init__(
        self,
        *,
        n_estimators: int = 1000,
        max_depth: int | None = 3,
        balanced: bool = True,
        random_state: int | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.balanced = balanced
        self.random_state = random_state
        self.n_jobs = n_jobs
