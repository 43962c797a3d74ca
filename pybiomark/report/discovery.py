"""The report of a discovery."""

import pandas as pd

from pybiomark import pl
from pybiomark._core.messages import counted, listed
from pybiomark.report.checklist import checklist
from pybiomark.report.methods import methods_paragraph
from pybiomark.report.parts import Plot, Section, Table
from pybiomark.report.performance import class_parts, cohort_table, heading, with_intervals
from pybiomark.report.verdict import Findings


def sections(found: Findings, ga_progress: pd.DataFrame | None = None) -> list[Section]:
    paragraph, references = methods_paragraph(found)
    return [
        _panel(found),
        _comparison(found),
        _held_out(found),
        _stability(found),
        *([] if ga_progress is None else [_search(ga_progress)]),
        *_enrichment(found),
        _data(found),
        Section("Methods", [paragraph, references]),
        Section("TRIPOD+AI", [checklist(found)]),
    ]


def _panel(found: Findings) -> Section:
    panel, tables, samples = found.panel, found.tables, found.tables["components"]
    genes = tables["genes"].loc[panel.genes].drop(columns=["in_panel", "score"])
    others = [gene for gene in panel.required_genes if gene not in set(panel.genes)]
    needs = f"{len(others):,} more measurements ({listed(others, 5)})" if others else "nothing else"
    return Section(
        "The panel",
        [
            f"It takes {panel.scale} values of these genes, and needs {needs}.",
            Table(
                genes.rename(columns=heading),
                "Frequency is the share of folds that chose the gene. F and the largest difference "
                "between class means (within cohorts, if any) come from the samples that chose it, "
                "and so run high.",
                rows=100,
            ),
            Plot(
                lambda: pl.heatmap(
                    tables["values"], samples["truth"], cohorts=samples.get("cohort")
                ),
                "The panel in the samples that it was chosen on, clustered without their labels. "
                "Any separation of the classes here is stronger than new samples will show.",
            ),
        ],
    )


def _comparison(found: Findings) -> Section:
    evaluation = found.tables["evaluation"]
    at_size = evaluation[evaluation["n_genes"] == found.chosen["n_genes"]]
    return Section(
        "Against the baselines",
        [
            Plot(
                lambda: pl.accuracy_by_size(evaluation, chance=found.estimate.chance),
                f"From {found.design}, with genes chosen anew in each fold. The band is a 95% "
                "interval for the sampling of calls alone. The best point of such a plot runs "
                f"high and its band narrow; the figure to quote is {found.estimate}.",
            ),
            Table(
                with_intervals(at_size.drop(columns="chosen")).reset_index(drop=True),
                "All selectors at the chosen size, with 95% intervals. Stability is 1 if every "
                "fold chose the same genes, and 0 if they agree no more than by lot.",
            ),
        ],
    )


def _held_out(found: Findings) -> Section:
    tables, calibration = found.tables, found.panel.model.calibration
    predictions = tables["predictions"]
    columns = [f"p_{name}" for name in found.panel.classes]
    calibrated = predictions.copy()
    if calibration is not None:
        calibrated[columns] = calibration.apply(predictions[columns].to_numpy())
    return Section(
        "Held-out calls",
        [
            "These are the chosen panel size's calls, before any correction for picking a winner.",
            *([cohort_table(tables["cohorts"])] if "cohorts" in tables else []),
            *class_parts(tables["classes"], predictions, found.settings["positive"]),
            Plot(
                lambda: pl.calibration(calibrated),
                "Calibration, with classes weighted equally; larger points hold more samples. Its "
                "two parameters were fitted to these predictions, so only a new cohort tests it.",
            ),
        ],
    )


def _substitutes(table: pd.DataFrame) -> pd.DataFrame:
    cells = [
        f"{row.substitute} (r {row.correlation:.2f}, {-100 * row.cost:+z.1f} points)"
        for row in table.itertuples()
    ]
    by_gene = pd.Series(cells, table["gene"], dtype=object).groupby("gene", sort=False)
    return by_gene.agg("; ".join).to_frame("substitutes")


def _stability(found: Findings) -> Section:
    return Section(
        "Other genes that would do",
        [
            Plot(
                lambda: pl.selection_frequency(found.tables["genes"]),
                "How often each gene was chosen. Where many genes carry the same signal, panels "
                "differ though they do equally well.",
            ),
            Table(
                _substitutes(found.tables["substitutes"]),
                "The genes most correlated (r) with each panel gene, and the change in "
                "cross-validated balanced accuracy on swapping one in. Losses run high, as the "
                "panel's own genes were chosen on these samples; a few points are noise.",
                rows=100,
            ),
        ],
    )


def _search(progress: pd.DataFrame) -> Section:
    caption = "The runs on all samples. This accuracy guided them, so it is high even on noise."
    return Section("The genetic search", [Plot(lambda: pl.ga_progress(progress), caption)])


def _enrichment(found: Findings) -> list[Section]:
    sweep = found.tables.get("enrichment")
    if sweep is None:
        return []
    from pybiomark.pathways.enrichment import sweep_peaks

    return [
        Section(
            "Gene sets",
            [
                Plot(lambda: pl.enrichment_sweep(sweep), "Enrichment among the best-ranked genes."),
                Table(sweep_peaks(sweep), "Each set at its best cut of the ranking.", rows=15),
            ],
        )
    ]


def _components(table: pd.DataFrame, columns: pd.Index, caption: str) -> Plot:
    coordinates = table[columns].rename(columns=lambda name: name.removesuffix(" after"))
    if "cohort" not in table:
        return Plot(lambda: pl.pca(coordinates, table["truth"]), caption)
    return Plot(lambda: pl.pca(coordinates, table["cohort"], shape=table["truth"]), caption)


def _data(found: Findings) -> Section:
    table = found.tables["components"]
    after = table.columns[table.columns.str.endswith(" after")]
    sizes = (f"{name} {n}" for name, n in table["truth"].value_counts(sort=False).items())
    return Section(
        "The data",
        [
            f"{counted(len(table), 'sample')}: {listed(sizes, 20)}.",
            found.tables["audit"]["message"].tolist()
            or "The audit found no duplicates, outliers, confounding or damaged gene names.",
            _components(
                table, table.columns[:2], "Principal components of the most variable genes."
            ),
            *([_components(table, after, "The same after preparation.")] if len(after) else []),
        ],
    )
