"""GEO's series matrix format."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pybiomark._core.errors import InputError
from pybiomark.io.geo_records import Fields, marked_table, no_values, sample_table, summary
from pybiomark.io.grid import read_grid
from pybiomark.io.orientation import oriented
from pybiomark.io.rows import cells_of
from pybiomark.io.text import Line, truncated

if TYPE_CHECKING:
    from anndata import AnnData


def _cells(line: Line) -> list[str]:
    cells = cells_of(line[1].rstrip("\n"), "\t")
    # GEO does not escape the quotes inside a value, so only the outer ones count.
    return [cell.removeprefix('"').removesuffix('"').strip() for cell in cells]


def read_description(lines: Iterator[Line], path: Path) -> tuple[Fields, pd.DataFrame]:
    """The series' fields and the table of its samples, from the lines above the values."""
    series: Fields = defaultdict(list)
    rows: list[tuple[str, list[str]]] = []
    for line in lines:
        key, *values = _cells(line)
        owner, _, name = key.lower().partition("_")
        if name == "matrix_table_begin":
            break
        if owner == "!series":
            series[name] += filter(None, values)
        elif owner == "!sample":
            rows.append((name, values))
    else:
        raise truncated(path, "it ends before its table of values")
    ids = [name for name in dict(rows).get("geo_accession", []) if name]
    if not ids:
        raise InputError(f"{path} has no !Sample_geo_accession line. Download it again.")
    samples: dict[str, Fields] = {name: defaultdict(list) for name in ids}
    for name, values in rows:
        for sample, value in zip(ids, values, strict=False):
            samples[sample][name].append(value)
    series["platform_id"] = sorted(set(filter(None, dict(rows).get("platform_id", []))))
    return series, sample_table(samples)


def read_series_matrix(lines: Iterator[Line], path: Path, decimal: str | None) -> AnnData:
    """The values, with the samples' characteristics in `obs`."""
    series, obs = read_description(lines, path)
    with marked_table(lines, path, is_quoted=True) as rows:
        if rows is None:
            raise no_values(path, series)
        adata = oriented(read_grid(rows, decimal, annotation=[0]))
    if not adata.obs_names.isin(obs.index).all():
        raise InputError(f"The table of {path} names other samples than the lines above it do.")
    adata.obs = obs.loc[adata.obs_names]
    adata.uns["geo"] = summary(" ".join(series["geo_accession"]), series)
    return adata
