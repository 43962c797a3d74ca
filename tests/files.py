"""Small files for the tests of the readers."""

import numpy as np
import pandas as pd

from pybiomark._core.history import notes_of

MATRIX = "gene\ts1\ts2\ts3\nTP53\t7.25\t8.5\t6\nEGFR\t5.5\t-0.75\t9.125\nMYC\t10\t11.5\t4.25\n"
VALUES = pd.DataFrame(
    np.array([[7.25, 5.5, 10], [8.5, -0.75, 11.5], [6, 9.125, 4.25]]),
    index=["s1", "s2", "s3"],
    columns=["TP53", "EGFR", "MYC"],
)
SHEET = "sample\tclass\tage\ns1\tTumor\t51.5\ns2\tNormal\t62\ns3\tTumor\t47\n"


def saved(folder, text, name="values.tsv"):
    """Write text exactly as given, line endings included."""
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def assert_values(adata, expected=VALUES):
    assert list(adata.obs_names) == list(expected.index)
    assert list(adata.var_names) == list(expected.columns)
    np.testing.assert_array_equal(adata.X, expected.to_numpy())


def said(adata):
    return "\n".join(notes_of(adata))


def columns_of(table):
    """Each column as a list, with "?" for a gap."""
    return {name: ["?" if pd.isna(value) else value for value in table[name]] for name in table}


def table_in(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")
