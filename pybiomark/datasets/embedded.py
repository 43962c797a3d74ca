"""The example data that ships with the package."""

from importlib.resources import files

import numpy as np
import pandas as pd
from anndata import AnnData

from pybiomark._core.history import remember
from pybiomark._core.options import one_of

_DATA = files("pybiomark.datasets") / "data"


def leukaemia(*, lineage: str | None = "B") -> AnnData:
    """Adult B-cell acute lymphoblastic leukaemia, with the BCR/ABL fusion (37) or none (42).

    Log2 RMA values of 12,625 Affymetrix HG-U95Av2 probe sets, from Bioconductor's ALL package
    (Chiaretti et al.; Artistic-2.0).

    Args:
        lineage: None adds 32 T-cell samples. They are all NEG, so a gene that only tells T from
            B cells then helps to tell the classes apart, and accuracy looks better than it is.

    Returns:
        Samples by probe sets. `obs` holds `class` ("BCR/ABL" or "NEG"), `lineage`, `stage`,
        `sex` and `age`.
    """
    with (_DATA / "leukaemia.npz").open("rb") as stream, np.load(stream) as arrays:
        x, probes = arrays["thousandths"].T, arrays["probes"].astype(str)
    with (_DATA / "leukaemia_samples.tsv").open("rb") as stream:
        obs = pd.read_csv(stream, sep="\t", dtype={"sample": str}).set_index("sample")
    if lineage is not None:
        is_kept = (obs["lineage"] == one_of(lineage, ("B", "T"), "lineage")).to_numpy()
        x, obs = x[is_kept], obs[is_kept]
    adata = AnnData(
        np.divide(x, 1000, order="C"), obs=obs.rename_axis(None), var=pd.DataFrame(index=probes)
    )
    remember(adata, scale="log")
    return adata
