"""Auditing a study, and keeping the copies that it finds on one side of every split."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pybiomark._core.arrays import Ints
from pybiomark._core.messages import say, warn
from pybiomark.evaluation.audit import audit
from pybiomark.panel.recipe import Recipe
from pybiomark.tl.study import Study


def audited(study: Study, recipe: Recipe) -> tuple[pd.DataFrame, Ints, pd.Index]:
    """The audit's findings, its duplicate samples, and the names of the features."""
    summaries = [learner for learner in recipe.learners() if learner.summarises]
    samples = Recipe(study.scale, summaries).prepare(study.take())[1]
    found = audit(
        samples, sample_names=study.sample_names, classes=study.classes, cohorts=study.cohorts
    )
    for severity, message in zip(found.findings.severity, found.findings.message, strict=True):
        (say if severity == "note" else warn)(message)
    return found.findings, found.duplicates, samples.genes


def kept_together(study: Study, duplicates: Ints) -> Ints | None:
    """Groups, joined wherever two of their samples are copies of each other."""
    if not len(duplicates):
        return study.groups
    groups = np.arange(len(study.labels)) if study.groups is None else study.groups
    links = coo_array(
        (np.ones(len(duplicates)), tuple(groups[duplicates].T)), shape=(groups.max() + 1,) * 2
    )
    return connected_components(links, directed=False)[1][groups]
