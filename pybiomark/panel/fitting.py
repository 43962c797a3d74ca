"""Choosing genes and fitting models on one set of training samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from sklearn import config_context

from pybiomark._core.arrays import Floats, Ints, columns_of
from pybiomark._core.errors import InputError
from pybiomark._core.messages import listed
from pybiomark.classification.base import Classifier
from pybiomark.panel.guard import Guard
from pybiomark.panel.model import Model, within_sample
from pybiomark.panel.preparation import Preparation, Prepared
from pybiomark.panel.recipe import Recipe
from pybiomark.resampling.samples import Samples
from pybiomark.selection.base import Selector, with_settings


@dataclass(frozen=True)
class Choice:
    """What a selector chose, as columns of the prepared samples."""

    selector: Selector
    """Fitted, on `Training.candidates`, for the largest size."""
    columns: dict[int, Ints]
    """The panel for each size that was asked for."""


@dataclass(frozen=True)
class Training:
    """Prepared training samples, from which any number of panels can be fitted."""

    recipe: Recipe
    preparation: Preparation
    samples: Samples
    n_jobs: int | None = -1

    @classmethod
    def of(cls, train: Samples, recipe: Recipe, n_jobs: int | None = -1) -> Self:
        """Learn the preparation. Overwrites the values of `train`."""
        return cls(recipe, *recipe.prepare(train), n_jobs)

    @cached_property
    def required(self) -> Ints:
        columns = self.samples.genes.get_indexer(list(self.recipe.require))
        if (columns < 0).any():
            absent = np.array(self.recipe.require)[columns < 0]
            raise InputError(
                f"These required genes are not in the data, or are mostly missing: "
                f"{listed(absent)}. Check their spelling, or do not require them."
            )
        return columns

    @cached_property
    def candidates(self) -> Ints:
        """The columns that a selector may choose from: those allowed, that vary."""
        x, genes, recipe = self.samples.x, self.samples.genes, self.recipe
        is_open = x.max(axis=0) > x.min(axis=0)
        if recipe.exclude:
            is_open &= ~genes.isin(recipe.exclude)
        if recipe.allow is not None:
            is_open &= genes.isin(recipe.allow)
        is_open[self.required] = True
        if is_open.sum() < 1 + recipe.ratios:
            raise InputError(
                "Too few genes are left to choose from: they are constant, excluded or not "
                "allowed. Check the values, and that the gene lists use the data's names."
            )
        return np.flatnonzero(is_open)

    @cached_property
    def _searched(self) -> Floats:
        x = self.samples.x
        searched = columns_of(x, self.candidates)
        return searched - np.median(x, axis=1, keepdims=True) if self.recipe.ratios else searched

    def choose(self, selector: Selector, sizes: Sequence[int]) -> Choice:
        """Fit a clone of `selector`: once, or for each size if its panels are not nested."""
        fitted, columns = self._fitted(selector, max(sizes)), {}
        for size in sizes:
            serves = selector.nested or size == max(sizes)
            best = self.candidates[
                (fitted if serves else self._fitted(selector, size)).subset(size)
            ]
            columns[size] = self.with_required(best, size)
        return Choice(fitted, columns)

    def with_required(self, best: Ints, size: int) -> Ints:
        """The required genes, then the first of `best`, up to `size` in all."""
        columns = np.r_[self.required, best[~np.isin(best, self.required)]][:size]
        if not len(columns):
            raise InputError("The selector kept no gene. Loosen its settings, or use another.")
        return columns

    def _fitted(self, selector: Selector, size: int) -> Selector:
        settings = {"n_genes": size, "n_jobs": self.n_jobs, "ratios": self.recipe.ratios}
        if len(self.required):
            settings["required"] = np.searchsorted(self.candidates, self.required).tolist()
        with config_context(assume_finite=True):
            return with_settings(selector, **settings).fit(
                self._searched,
                self.samples.labels,
                cohort=self.samples.cohort,
                groups=self.samples.groups,
            )

    def prepared(self, test: Samples) -> Prepared:
        """Held-out samples as a panel would prepare them. Overwrites their values."""
        batches = None
        if self.preparation.adjust_batch:
            batches = np.zeros(len(test.x), dtype=np.int64) if test.cohort is None else test.cohort
        return self.preparation.apply(test.x, test.genes.tolist(), batches)

    def model_input(self, x: Floats, columns: Ints) -> Floats:
        """What a classifier on these columns reads from prepared values."""
        x = columns_of(x, columns)
        return within_sample(x) if self.recipe.ratios else x

    def model(self, classifier: Classifier, columns: Ints, *, calls_only: bool = False) -> Model:
        """Fit `classifier` on these columns. `calls_only` spares work on its probabilities."""
        x = self.model_input(self.samples.x, columns)
        return Model(
            classifier=classifier.locked(x, self.samples.labels, self.n_jobs, calls_only),
            guard=Guard.learn(x),
            ratios=self.recipe.ratios,
            imputes=self.recipe.imputes,
        )
