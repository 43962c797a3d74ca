"""The TRIPOD+AI items, answered where a run can answer them."""

import pandas as pd

from pybiomark._core.messages import counted, listed
from pybiomark.report.methods import plain_answers
from pybiomark.report.parts import Table
from pybiomark.report.verdict import Findings

_TOPICS = (
    "Title", "Abstract", "Background", "Objectives", "Source of data", "Participants",
    "Data preparation", "Outcome", "Predictors", "Sample size", "Missing data",
    "Analytical methods", "Class imbalance", "Fairness", "Model output",
    "Training versus evaluation", "Ethical approval", "Open science",
    "Patient and public involvement", "Participants (results)", "Model development",
    "Model specification", "Model performance", "Model updating", "Interpretation", "Limitations",
    "Usability in current care",
)  # fmt: skip
_BLANK = "_" * 24


def checklist(found: Findings) -> Table:
    """The 27 items. Those that only the authors can answer hold a blank line."""
    panel, settings, classes = found.panel, found.settings, found.tables["classes"]
    preparation, model = plain_answers(found)
    sizes = listed((f"{name} {n}" for name, n in classes["samples"].items()), 20)
    wanted = next((name for name in ("sensitivity", "specificity") if settings[name]), None)
    rule = "the most probable class is called"
    if wanted:
        rule = f"the threshold was fixed for a {wanted} of {settings[wanted]} on training data"
    answers = {
        "Data preparation": preparation,
        "Outcome": f"{settings['label']}: {listed(panel.classes, 20)}. Assessed by: {_BLANK}",
        "Predictors": f"{panel.provenance['n_candidates']:,} candidates. Measured by: {_BLANK}",
        "Sample size": f"{counted(classes['samples'].sum(), 'sample')}. Justification: {_BLANK}",
        "Missing data": f"{counted(settings['n_missing'], 'value')} imputed by training means.",
        "Analytical methods": f"{model} Internal validation by {found.design}.",
        "Class imbalance": "No resampling. Classes count equally in accuracy and in calibration.",
        "Model output": f"A probability for each class; {rule}. Unlike samples get no call.",
        "Model development": f"{sizes}.",
        "Model specification": "In full in panel.json.",
        "Model performance": f"Balanced accuracy {found.estimate}.",
    }
    table = pd.DataFrame(
        {
            "item": range(1, len(_TOPICS) + 1),
            "topic": _TOPICS,
            "answer": [answers.get(topic, _BLANK) for topic in _TOPICS],
        }
    )
    return Table(table, "Blanks are for the authors (Collins et al. 2024, BMJ 385:e078378).")
