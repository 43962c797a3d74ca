"""Before samples are held out: the audit, and folds that keep its duplicates together."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pybiomark._core.arrays import Ints
from pybiomark._core.errors import InputError
from pybiomark._core.labels import categories_of
from pybiomark._core.messages import listed, say, warn
from pybiomark._core.moments import ClassMoments
from pybiomark.evaluation.audit import audit
from pybiomark.panel.recipe import Recipe
from pybiomark.pp.components import principal_components
from pybiomark.resampling.folds import Fold, make_folds, untrainable
from pybiomark.resampling.samples import Samples
from pybiomark.tl.limits import check_auditable
from pybiomark.tl.study import Study

_LEAST_TO_SUSPECT = 20


class Screening(NamedTuple):
    """The audit's findings, its pairs of duplicates, the features, and two components of them."""

    findings: pd.DataFrame
    duplicates: Ints
    features: pd.Index
    components: pd.DataFrame


def with_evident_cohorts(study: Study, adata: AnnData) -> Study:
    """For the audit: if no cohorts were named, those of a column that plainly holds them."""
    obs = adata.obs.iloc[study.rows]
    for column in obs if study.cohort is None else ():
        if str(column).casefold() in {"cohort", "batch", "study"} - {study.label.casefold()}:
            names, codes = categories_of(obs, column, [])
            if 1 < len(names) <= len(codes) // 2 and (codes >= 0).all():
                say(f"Each fold mixes all of {column!r}. To hold out one at a time, set cohort.")
                return replace(study, cohorts=names, cohort=codes)
    return study


def audited(study: Study, recipe: Recipe) -> Screening:
    """Audit the samples before any step that could hide a fault, and say what was found."""
    check_auditable(len(study.labels))
    summaries = [learner for learner in recipe.learners() if learner.summarises]
    samples = Recipe(study.scale, summaries).prepare(study.take())[1]
    _refuse_copies_of_label(samples, recipe, study.label)
    found = audit(
        samples, sample_names=study.sample_names, classes=study.classes, cohorts=study.cohorts
    )
    for row in found.findings.itertuples():
        is_handled = row.check == "scale" and (recipe.adjust_batch or recipe.ratios)
        (say if is_handled or row.severity == "note" else warn)(row.message)
    return Screening(
        found.findings, found.duplicates, samples.genes, principal_components(samples.x)
    )


def _refuse_copies_of_label(samples: Samples, recipe: Recipe, label: str) -> None:
    """Among many samples, no measurement has just one value for each class."""
    if len(samples.x) < _LEAST_TO_SUSPECT:
        return
    moments = ClassMoments.of(samples.x, samples.labels)
    copies = samples.genes[(moments.within == 0) & (moments.between > 0)]
    copies = copies.difference([*recipe.exclude, *recipe.require])
    if len(copies := copies if recipe.allow is None else copies.intersection(recipe.allow)):
        raise InputError(
            f"{listed(copies)} has one value for each class, so it seems to be {label!r} in "
            "numbers rather than a gene. Remove it or exclude it; if it is real, require it."
        )


def kept_together(study: Study, duplicates: Ints) -> Ints | None:
    """Groups, joined wherever two of their samples are copies of each other."""
    if not len(duplicates):
        return study.groups
    groups = np.arange(len(study.labels)) if study.groups is None else study.groups
    links = coo_array(
        (np.ones(len(duplicates)), tuple(groups[duplicates].T)), shape=(groups.max() + 1,) * 2
    )
    return connected_components(links, directed=False)[1][groups]


def evaluation_folds(study: Study, n_folds: int, n_repeats: int, random_state: int) -> list[Fold]:
    """The study's folds, checked to leave every class something to learn from."""
    if len(study.cohorts) == 1:
        raise InputError(
            f"There is only one cohort, {study.cohorts[0]}, so none can be held out. "
            "Leave out the cohort option."
        )
    if len(study.cohorts) > len(study.labels) / 3:
        say("The cohorts are tiny. If they are patients, give that column as groups instead.")
    folds = make_folds(
        study.labels,
        cohort=study.cohort,
        groups=study.groups,
        n_folds=n_folds,
        n_repeats=n_repeats,
        random_state=random_state,
    )
    if (lacking := untrainable(study.labels, folds)) is not None:
        fold, code = lacking
        part = "a fold" if study.cohort is None else study.cohorts[study.cohort[fold.test[0]]]
        raise InputError(
            f"With {part} held out, under two samples of {study.classes[code]} are left to learn "
            "from. Leave that class out, or add samples of it from elsewhere."
        )
    return folds
