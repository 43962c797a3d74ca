"""One HTML file that needs no network."""

import base64
import numbers
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import jinja2
import pandas as pd

from pybiomark.report.parts import Plot, Section, Table

_LIBRARIES = ("pybiomark", "anndata", "numpy", "pandas", "scipy", "scikit-learn", "numba")


def image_of(plot: Plot) -> str:
    """A plot as the address of an image, inside which no text can run as a script."""
    from pybiomark.pl.style import rendered

    return "data:image/svg+xml;base64," + base64.b64encode(rendered(plot.draw, "svg")).decode()


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        number = float(value)
        if number.is_integer() and abs(number) > 1:
            return f"{number:,.0f}"
        return f"{number:z.3f}" if number == 0 or 0.001 <= abs(number) < 1000 else f"{number:.3g}"
    return str(value)


def _shown(table: Table) -> pd.DataFrame:
    head = table.table.head(table.rows)
    return head if isinstance(head.index, pd.RangeIndex) else head.reset_index()


def environment(*packages: str) -> jinja2.Environment:
    """The templates and filters of the report, with those of other `packages`."""
    pages = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(name) for name in ("pybiomark.report", *packages)]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"image": image_of, "cell": _cell, "shown": _shown}
    pages.tests |= {
        "plot": lambda part: isinstance(part, Plot),
        "table": lambda part: isinstance(part, Table),
    }
    return pages


def render(
    title: str,
    summary: str,
    sections: Sequence[Section],
    *,
    notes: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    command: str | None = None,
) -> str:
    """The page: the summary, the sections, then what is needed to repeat the run."""
    versions = [f"{name} {version(name)}" for name in _LIBRARIES]
    return (
        environment()
        .get_template("report.html")
        .render(
            title=title,
            summary=summary.splitlines(),
            sections=sections,
            notes=notes,
            settings={key: value for key, value in (settings or {}).items() if value is not None},
            command=command,
            versions=[*versions, f"Python {platform.python_version()}"],
        )
    )
