import pandas as pd

from pybiomark._core.files import table_text


def test_formulas_are_made_text_and_signed_labels_left_alone():
    cells = ["=A1", "-1+A1", "@x", "-1", "+", "ER+"]
    table = pd.DataFrame({"call": pd.Categorical(cells), "=p": -0.5})
    assert table_text(table, ",").split() == [
        "call,'=p",
        *(f"{cell},-0.5" for cell in ["'=A1", "'-1+A1", "'@x", "-1", "+", "ER+"]),
    ]
