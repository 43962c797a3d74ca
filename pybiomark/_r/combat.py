"""`sva::ComBat` on plain arrays, samples by genes."""

from pybiomark._core.arrays import Floats, Ints
from pybiomark._r.bridge import call


def combat(
    x: Floats,
    batch: Ints,
    *,
    covariates: Floats | None = None,
    reference: int | None = None,
    mean_only: bool = False,
    parametric: bool = True,
) -> Floats:
    """The adjusted values. `reference` is one of the codes in `batch`."""
    return call(
        "combat_adjust",
        values=x.T,
        batch=batch,
        covariates=covariates,
        reference=reference,
        mean_only=mean_only,
        parametric=parametric,
    ).T
