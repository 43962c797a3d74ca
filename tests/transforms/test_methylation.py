import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from scipy import stats

import pybiomark as pb
from pybiomark._core.errors import InputError
from pybiomark.resampling.samples import Samples
from pybiomark.transforms.methylation import MethylationMeasures, MethylationStep, genes_of


def line(b, x):
    return b - np.polyval(np.polyfit(x - x[0], b, 1), x - x[0])


REFERENCE = {
    "mean": lambda b, x: b.mean(),
    "var": lambda b, x: b.var(ddof=1),
    "deriv": lambda b, x: np.abs(np.diff(b)).mean(),
    "dev": lambda b, x: np.sqrt((line(b, x) ** 2).mean()),
    "asymm": lambda b, x: np.abs(b - b[::-1]).mean(),
    "deriv_per_base": lambda b, x: np.abs(np.diff(b) / np.diff(x)).mean(),
    "dev_ends": lambda b, x: np.sqrt(((b - np.interp(x, x[[0, -1]], b[[0, -1]])) ** 2).mean()),
    "dev_absolute": lambda b, x: np.abs(line(b, x)).mean(),
    "asymm_skew": lambda b, x: stats.skew(b),
    "asymm_halves": lambda b, x: b[: len(b) // 2].mean() - b[-(len(b) // 2) :].mean(),
}


def betas(n_samples=6, n_probes=80, n_genes=8, missing=0.2, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random((n_samples, n_probes))
    x[rng.random(x.shape) < missing] = np.nan
    var = pd.DataFrame(
        {
            "gene": [f"G{gene}" for gene in rng.integers(n_genes, size=n_probes)],
            "position": 200_000_000 + 37 * rng.permutation(n_probes) ** 2 % 9_999_991,
        },
        index=[f"cg{i:08}" for i in range(n_probes)],
    )
    return AnnData(x, obs=pd.DataFrame(index=[f"s{i}" for i in range(n_samples)]), var=var)


def measured(probes, **options):
    """One sample's measures, from rows of id, gene, chromosome, position and beta."""
    table = pd.DataFrame(probes, columns=["id", "gene", "chr", "mapinfo", "beta"]).set_index("id")
    step, x = MethylationMeasures(**options).learn(Samples(table[["beta"]].to_numpy().T, table))
    return dict(zip(step.outputs, x[0], strict=True))


def test_a_case_worked_by_hand():
    # Along the DNA: 0.1, 0.5, 0.3, 0.9 at equal spacing. The line's slope is 0.22 a step.
    rows = [(30, 0.3), (10, 0.1), (40, 0.9), (25, np.nan), (20, 0.5)]
    assert measured([(f"cg{at}", "A", 1, at, beta) for at, beta in rows]) == pytest.approx(
        {
            "A:mean": 0.45,
            "A:var": 0.35 / 3,
            "A:deriv": 0.4,
            "A:dev": np.sqrt((0.02**2 + 0.16**2 + 0.26**2 + 0.12**2) / 4),
            "A:asymm": 0.5,
        }
    )


def test_flat_genes_and_genes_at_one_place():
    flat = measured([(f"cg{i}", "A", 1, 10 + i, 0.7) for i in range(5)], measures=list(REFERENCE))
    assert list(flat.values()) == [0.7, *[0.0] * 9]
    stacked = measured([(f"cg{i}", "A", 1, 10, i % 2 * 1.0) for i in range(4)], measures="dev")
    assert stacked == {"A:dev": 0.5}


def test_replicates_shared_probes_and_copies_on_other_chromosomes():
    probes = [
        ("cg1_TC21", "A;A;B", "chr1", 10, 0.2),
        ("cg2_BC11", "A;B", "chr1", 20, 0.9),
        ("cg1_TC22", "A;A;B", "chr1", 10, 0.4),
        ("cg3_BC21", "B", "chr1", 30, 0.0),
        ("cg4_TC21", "A", "chr7", 15, 1.0),
        ("cg5_TC21", "A", "chr0", 0, 1.0),
        ("cg6_TC21", "C", "chr1", 50, 0.5),
        ("cg6_TC22", "C", "chr1", 50, 0.5),
    ]
    found = measured(probes, measures="mean", min_cpgs=2)
    assert found == pytest.approx({"A:mean": 0.6, "B:mean": 0.4})


@given(st.integers(0, 999), st.floats(0, 0.6), st.integers(3, 6))
def test_every_measure_matches_a_plain_reference(seed, missing, min_cpgs):
    adata = betas(n_samples=2, n_genes=5, missing=missing, seed=seed)
    found = pb.pp.methylation_measures(adata, measures=list(REFERENCE), min_cpgs=min_cpgs)
    for (gene, measure, _), values in zip(found.var.to_numpy(), found.X.T, strict=True):
        probes = adata.var[adata.var["gene"] == gene]["position"].sort_values()
        for value, row in zip(
            values, adata.X[:, adata.var_names.get_indexer(probes.index)], strict=True
        ):
            known = ~np.isnan(row)
            if known.sum() < min_cpgs:
                assert np.isnan(value)
            else:
                expected = REFERENCE[measure](row[known], probes.to_numpy()[known])
                assert value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("order", "dtype"), [("C", np.float64), ("F", np.float32)])
def test_a_narrowed_step_gives_a_lone_sample_the_cohorts_digits(order, dtype):
    adata = betas(n_samples=41, n_probes=3000, n_genes=200)
    x = np.array(adata.X, order=order, dtype=dtype)
    step, whole = MethylationMeasures(list(REFERENCE)).learn(Samples(x, adata.var))
    wanted = [f"G{number}:{measure}" for number, measure in enumerate(REFERENCE)]
    small = MethylationStep.model_validate_json(step.narrowed(wanted).model_dump_json())
    assert set(adata.var.loc[small.genes, "gene"]) == set(genes_of(wanted))
    alone = small.apply(x[-1:, adata.var_names.get_indexer(small.genes)].astype(float))
    columns = pd.Index(step.outputs).get_indexer(small.outputs)
    np.testing.assert_array_equal(alone[0], whole[-1, columns])


@pytest.mark.parametrize(
    ("field", "place", "value"),
    [("columns", 0, 999), ("columns", 0, -1), ("starts", 1, 999), ("starts", -1, 999),
     ("coordinates", 1, 0), ("sites", 0, -1), ("measures", 0, "median"), ("symbols", 0, "G1")],
)  # fmt: skip
def test_a_damaged_step_is_refused(field, place, value):
    adata = betas()
    fields = json.loads(
        MethylationMeasures().learn(Samples(adata.X, adata.var))[0].model_dump_json()
    )
    fields[field][place] = value
    with pytest.raises(ValidationError):
        MethylationStep.model_validate(fields)


def test_bad_input_names_its_remedy():
    adata = betas()
    with pytest.raises(InputError, match="Convert M values"):
        pb.pp.methylation_measures(pb.pp.m_values(adata))
    with pytest.raises(InputError, match="lower min_cpgs"):
        pb.pp.methylation_measures(adata, min_cpgs=50)
    with pytest.raises(InputError, match="Did you mean 'asymm'"):
        pb.pp.methylation_measures(adata, measures="asym")
    with pytest.raises(InputError, match="no gene column"):
        pb.pp.methylation_measures(AnnData(adata.X))
    with pytest.raises(InputError, match="No gene has"):
        pb.pp.methylation_measures(AnnData(adata.X, var=adata.var.assign(gene=None)))


def test_the_betas_are_not_copied():
    adata = betas(n_samples=200, n_probes=10_000, n_genes=400, missing=0.01)
    pb.pp.methylation_measures(adata)
    tracemalloc.start()
    pb.pp.methylation_measures(adata)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.75 * adata.X.nbytes


def test_a_panel_calls_new_betas_without_the_compiler(tmp_path):
    adata = betas(n_samples=60, n_probes=400, n_genes=30, missing=0.02)
    adata.obs["class"] = ["rough", "smooth"] * 30
    adata.X[1::2, adata.var["gene"] == "G3"] = 0.45 + adata.X[1::2, adata.var["gene"] == "G3"] / 10
    panel = pb.tl.fit_panel(adata[:40].copy(), "class", n_genes=2, steps=["methylation"])
    assert genes_of(panel.genes).iloc[0] == "G3" and len(panel.required_genes) < 50
    assert list(panel.predict(adata[40:, ::-1])["call"]) == list(adata.obs["class"][40:])
    new = adata[40:].to_df()
    epic_v2 = pd.concat([new.add_suffix("_TC21"), new.add_suffix("_TC22")], axis=1)
    pd.testing.assert_frame_equal(panel.predict(epic_v2), panel.predict(new))
    panel.save(tmp_path / "panel.json")
    script = (
        "import json, sys, pybiomark as pb; panel = pb.Panel.load(sys.argv[1]); "
        "print(panel.predict(json.load(sys.stdin)).call.iloc[0], 'numba' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "panel.json"],
        input=json.dumps(adata.to_df().iloc[-1].to_dict()),
        capture_output=True,
        text=True,
    )
    assert done.stdout == "smooth False\n", done.stderr
