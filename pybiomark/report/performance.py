"""The part of a report that shows held-out calls, from cross-validation or a new cohort."""

import pandas as pd

from pybiomark import pl
from pybiomark.report.parts import Plot, Table

_HEADINGS = {"auc": "AUC", "ppv": "PPV", "npv": "NPV", "f": "F", "n_genes": "genes"}


def with_intervals(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with each figure and its `_low` and `_high` in one cell."""
    shown = table.copy()
    for name in (name for name in table if f"{name}_low" in table):
        digits = "z.2f" if name in ("auc", "stability") else ".0%"
        form = f"{{:{digits}}} ({{:{digits}}} to {{:{digits}}})"
        three = table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        shown[name] = ["" if pd.isna(v) else form.format(v, a, b) for v, a, b in three]
        shown = shown.drop(columns=[f"{name}_low", f"{name}_high"])
    for name in {"no_call", "prevalence", "ppv", "npv"} & set(table):
        shown[name] = table[name].map("{:.1%}".format, na_action="ignore")
    return shown.rename(columns=heading)


def heading(name: str) -> str:
    """A column's name as a reader would write it."""
    return _HEADINGS.get(name, name.replace("_", " "))


def class_parts(
    classes: pd.DataFrame, predictions: pd.DataFrame, positive: str | None = None
) -> list[Plot | Table]:
    """Sensitivity and specificity, the confusion matrix and the ROC curves."""
    predictive = " PPV and NPV are the predictive values at the stated prevalence."
    averaged = ", averaged over the repeats." if "repeat" in predictions else "."
    return [
        Table(
            with_intervals(classes),
            "Each class against the rest, with 95% intervals. No call counts as an error."
            + (predictive if "ppv" in classes else ""),
        ),
        Plot(lambda: pl.confusion(predictions), "Samples by true class and call" + averaged),
        Plot(lambda: pl.roc(predictions, positive=positive), "ROC curves of held-out samples."),
    ]


def cohort_table(cohorts: pd.DataFrame) -> Table:
    return Table(with_intervals(cohorts), "Each cohort on its own, over the classes that it holds.")
