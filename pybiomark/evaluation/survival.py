"""Kaplan-Meier curves and the log-rank test, by class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc
from statsmodels.duration.survfunc import SurvfuncRight, survdiff
from statsmodels.stats.multitest import multipletests

from pybiomark._core.arrays import Floats
from pybiomark._core.errors import InputError
from pybiomark._core.messages import counted, listed
from pybiomark.resampling.metrics import Z95

_EVENT_WORDS = {
    **dict.fromkeys(["true", "yes", "dead", "deceased", "died", "event", "1:deceased"], "1"),
    **dict.fromkeys(["false", "no", "alive", "living", "censored", "0:living"], "0"),
}


@dataclass(frozen=True)
class SurvivalComparison:
    """How survival differs between classes. A test that the data cannot support is NaN.

    Attributes:
        curves: A row for each class and observed time: `class`, `time`, `at_risk`, `events`,
            `censored`, `survival`, and its 95% limits `low` and `high` (Greenwood, log scale).
        classes: By class: `n`, `events`, the events `expected` if classes did not differ,
            `median` survival with its limits `low` and `high` (NaN if not reached), and the
            log-rank test against all other classes, as `p` and Holm's `p_adjusted`.
        chi_squared: The log-rank statistic over all classes, with `df` and `p`.
        n_left_out: Samples without a time, an event status or a class.
    """

    curves: pd.DataFrame
    classes: pd.DataFrame
    chi_squared: float
    df: int
    p: float
    n_left_out: int

    def summary(self) -> str:
        """The finding, in a sentence or two."""
        n, events = self.classes[["n", "events"]].sum()
        seen = f"{counted(n, 'sample')}, {counted(events, 'event')}"
        if np.isnan(self.p):
            finding = f"Survival cannot be compared: no event saw two classes at risk ({seen})."
        else:
            verdict = "differs" if self.p < 0.05 else "does not differ clearly"
            finding = f"Survival {verdict} between classes: log-rank p = {self.p:.2g} ({seen})."
        if self.n_left_out:
            finding += f" Left out for want of data: {counted(self.n_left_out, 'sample')}."
        return finding


def compare_survival(time: Any, event: Any, calls: Any, strata: Any = None) -> SurvivalComparison:
    """Compare right-censored survival between classes, as R's `survfit` and `survdiff` do.

    The columns are matched by position. A sample with a missing value is left out.

    Args:
        time: The time to the event, or to the last contact, in any one unit.
        event: Whether the event was seen: 1 and 0, True and False, "dead" and "alive", or 2 and 1
            as in R.
        calls: Each sample's class.
        strata: Cohorts, for a test that compares samples only within their own.
    """
    times = _numbers(_texts(time), "Survival times")
    if (times < 0).any() or np.isinf(times).any():
        raise InputError("Survival times must be finite and not negative. Mend or blank the rest.")
    columns = {
        "time": times,
        "event": _events(event),
        "class": pd.Series(calls).array,
        "stratum": np.zeros(len(times)) if strata is None else pd.Series(strata).array,
    }
    if len({len(column) for column in columns.values()}) > 1:
        raise InputError("Survival needs one time, one event status and one class for each sample.")
    known = pd.DataFrame(columns).dropna()
    if known.empty:
        raise InputError("No sample has a survival time, an event status and a class.")
    known = known.assign(code=pd.factorize(known["class"], sort=True)[0], expected=0.0)
    for _, stratum in known.groupby("stratum", observed=True):
        known.loc[stratum.index, "expected"] = _cumulative_hazard(stratum)

    curves, rows = [], {}
    for name, members in known.groupby("class", observed=True):
        curve = _curve(members)
        curve.insert(0, "class", str(name))
        curves.append(curve)
        rows[str(name)] = {
            "n": len(members),
            "events": int(members["event"].sum()),
            "expected": members["expected"].sum(),
            "median": _median(curve, "survival"),
            "low": _median(curve, "low"),
            "high": _median(curve, "high"),
            "p": _log_rank(known.assign(code=(known["class"] == name).astype(int)))[2],
        }
    classes = pd.DataFrame.from_dict(rows, orient="index").rename_axis("class")
    tested = classes["p"].dropna()
    # With two classes the two tests are one.
    adjusted = multipletests(tested, method="holm")[1] if len(tested) > 2 else tested
    return SurvivalComparison(
        pd.concat(curves, ignore_index=True),
        classes.assign(p_adjusted=pd.Series(adjusted, index=tested.index)),
        *_log_rank(known),
        n_left_out=len(times) - len(known),
    )


def _texts(values: Any) -> pd.Series:
    texts = pd.Series(values).astype("string").str.strip().str.casefold()
    return texts.mask(texts.isin(["", "na", "nan"]))


def _numbers(texts: pd.Series, what: str) -> Floats:
    numbers = pd.to_numeric(texts, errors="coerce")
    unreadable = texts[numbers.isna() & texts.notna()].unique()
    if len(unreadable):
        raise InputError(f"{what} must be numbers, not {listed(unreadable)}. Mend or blank these.")
    return numbers.to_numpy(dtype=np.float64, na_value=np.nan)


def _events(values: Any) -> Floats:
    codes = _numbers(_texts(values).replace(_EVENT_WORDS), "Events (1 if seen, 0 if censored)")
    seen = set(codes[~np.isnan(codes)])
    if seen == {1, 2}:
        return codes - 1
    if not seen <= {0, 1}:
        found = listed(f"{code:g}" for code in sorted(seen))
        raise InputError(f"Events must be 1 if seen and 0 if censored, but the values are {found}.")
    return codes


def _estimate(samples: pd.DataFrame) -> SurvfuncRight:
    with np.errstate(divide="ignore", invalid="ignore"):
        return SurvfuncRight(samples["time"].to_numpy(), samples["event"].to_numpy())


def _cumulative_hazard(samples: pd.DataFrame) -> Floats:
    """At each sample's own time: the number of events that it is expected to have had."""
    fit = _estimate(samples)
    steps = np.r_[0, np.cumsum(fit.n_events / fit.n_risk)]
    return steps[np.searchsorted(fit.surv_times, samples["time"], side="right")]


def _curve(samples: pd.DataFrame) -> pd.DataFrame:
    fit = _estimate(samples)
    leaving = samples.groupby("time")["event"].agg(["size", "sum"]).astype(int)
    step = np.searchsorted(fit.surv_times, leaving.index, side="right")
    at_risk = len(samples) - leaving["size"].cumsum() + leaving["size"]
    # Where the last samples all die, statsmodels stops just short of zero.
    survival = np.where(at_risk > leaving["sum"], np.r_[1, fit.surv_prob][step], 0.0)
    relative_error = np.r_[0, fit.surv_prob_se][step] / np.where(survival > 0, survival, np.nan)
    return pd.DataFrame(
        {
            "at_risk": at_risk,
            "events": leaving["sum"],
            "censored": leaving["size"] - leaving["sum"],
            "survival": survival,
            "low": survival * np.exp(-Z95 * relative_error),
            "high": np.minimum(1, survival * np.exp(Z95 * relative_error)),
        }
    ).reset_index()


def _median(curve: pd.DataFrame, column: str) -> float:
    """When the curve reaches a half; where it runs along a half, the middle of that stretch."""
    reached, passed = (curve["time"][curve[column] < 0.5 + slack].min() for slack in (1e-9, -1e-9))
    return float(reached if np.isnan(passed) else (reached + passed) / 2)


def _log_rank(samples: pd.DataFrame) -> tuple[float, int, float]:
    # A class that was never at risk at an event says nothing, and has no variance.
    at_risk = samples[samples.groupby("code")["expected"].transform("sum") > 0]
    df = at_risk["code"].nunique() - 1
    if df < 1:
        return np.nan, 0, np.nan
    time, event, code = (at_risk[name].to_numpy() for name in ("time", "event", "code"))
    try:
        chi_squared, _ = survdiff(time, event, code, strata=pd.factorize(at_risk["stratum"])[0])
    except np.linalg.LinAlgError:
        return np.nan, 0, np.nan
    # statsmodels takes one minus the distribution function, which is zero below 1e-16.
    return float(chi_squared), df, float(chdtrc(df, chi_squared))
