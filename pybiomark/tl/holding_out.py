"""The checks and folds of `discover`, for the other analyses that hold samples out."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd
from anndata import AnnData

from pybiomark.panel.recipe import Recipe
from pybiomark.resampling.folds import Fold
from pybiomark.tl import plan
from pybiomark.tl.screening import audited, evaluation_folds, kept_together
from pybiomark.tl.study import Study


@dataclass(frozen=True)
class Design:
    """A study whose duplicate samples share a group, with its recipe and folds."""

    study: Study
    recipe: Recipe
    features: pd.Index
    folds: list[Fold]

    @classmethod
    def of(
        cls,
        adata: AnnData,
        study: Study,
        steps: plan.Steps,
        n_folds: int,
        n_repeats: int,
        random_state: int,
    ) -> Self:
        plan.refuse_leaked_label(adata, study)
        plan.check_class_sizes(study, 3)
        recipe = plan.recipe_of(study, steps=steps)
        found = audited(study, recipe)
        study = replace(study, groups=kept_together(study, found.duplicates))
        plan.check_class_sizes(study, 3)
        folds = evaluation_folds(study, n_folds, n_repeats, random_state)
        return cls(study, recipe, found.features, folds)
