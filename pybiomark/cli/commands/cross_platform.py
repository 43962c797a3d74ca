"""`pybiomark cross-platform`."""

from pathlib import Path
from typing import Annotated

import typer

from pybiomark.cli import shared


def cross_platform(
    reference: Annotated[Path, typer.Argument(help="The first platform's values, as arrays.")],
    new: Annotated[Path, typer.Argument(help="The second platform's, as RNA-seq counts.")],
    label: shared.Label,
    out: shared.Out,
    samples: shared.SampleSheet = None,
    new_samples: Annotated[
        Path | None, typer.Option(help="The sample sheet of NEW. Default: --samples.")
    ] = None,
    new_label: Annotated[
        str | None, typer.Option(help="Its column of first-platform classes. Default: --label.")
    ] = None,
    genes: shared.PanelSize = 32,
    selector: shared.Selectors = None,
    classifier: shared.ClassifierName = None,
    groups: shared.Groups = None,
    refit: shared.Refit = True,
    scale: shared.ScaleName = None,
    new_scale: Annotated[str | None, typer.Option(help="The same for NEW.")] = None,
    n_random: shared.RandomPanels = 100,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = -1,
) -> None:
    """Find a panel that calls samples of a new platform as the first platform would."""
    import pybiomark as pb

    found = pb.tl.cross_platform(
        pb.read(reference, samples=samples, scale=scale),
        pb.read(new, samples=new_samples or samples, scale=new_scale),
        label,
        new_label=new_label,
        n_genes=genes,
        selector=selector or "garf",
        classifier=classifier,
        groups=groups,
        refit=refit,
        n_random=n_random,
        random_state=seed,
        n_jobs=jobs,
    )
    shared.finish(found, out)
