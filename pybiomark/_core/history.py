"""What has been decided about, and done to, an AnnData: kept in `uns["pybiomark"]`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pybiomark._core.messages import say
from pybiomark._core.options import as_list

if TYPE_CHECKING:
    from anndata import AnnData


def history(adata: AnnData) -> dict[str, Any]:
    """The record, to read: `scale`, `notes` and `steps`, each present once it has been set."""
    return dict(adata.uns.get("pybiomark", {}))


def remember(adata: AnnData, **facts: Any) -> None:
    """Store plain values in the record, such as `scale="log"`."""
    record = history(adata)
    if "scale" in facts:
        record.pop("detected_scale", None)
    adata.uns["pybiomark"] = record | facts


def notes_of(adata: AnnData) -> list[str]:
    """All that `note` has said about the data."""
    return [str(text) for text in as_list(history(adata).get("notes"))]


def note(adata: AnnData, text: str) -> None:
    """Say `text`, and keep it for the report."""
    say(text)
    remember(adata, notes=[*notes_of(adata), text])


def steps_of(adata: AnnData) -> list[dict[str, Any]]:
    """The steps applied to all samples at once, oldest first; each has a `name`."""
    steps = history(adata).get("steps", {})
    return [dict(steps[key]) for key in sorted(steps, key=int)]


def record_step(adata: AnnData, name: str, **settings: Any) -> None:
    """Add a step. `covariates` must list each `obs` column whose values shaped the result."""
    step = {"name": name} | {key: value for key, value in settings.items() if value is not None}
    # h5ad stores dictionaries but not lists of them.
    remember(adata, steps={str(i): s for i, s in enumerate([*steps_of(adata), step], start=1)})
