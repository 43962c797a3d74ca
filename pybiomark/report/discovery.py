"""The report of a discovery."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pybiomark.evaluation.estimate import Estimate
from pybiomark.panel.panel import Panel
from pybiomark.report.parts import Section, Table


@dataclass(frozen=True)
class Findings:
    panel: Panel
    estimate: Estimate
    reliable: bool
    settings: Mapping[str, Any]
    tables: Mapping[str, pd.DataFrame]


def verdict(found: Findings) -> list[str]:
    return [repr(found.panel), str(found.estimate)]


def sections(found: Findings) -> list[Section]:
    return [Section("Evaluation", [Table(found.tables["evaluation"])])]
