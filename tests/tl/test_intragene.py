import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import pybiomark as pb
from examples.methylation import STUDIES, run
from pybiomark.cli.app import app
from tests.support import shared, simulate


def invoke(*arguments):
    done = CliRunner().invoke(
        app, [str(argument) for argument in arguments], catch_exceptions=False
    )
    assert done.exit_code == 0, done.output
    return done.output


def table(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")


@pytest.mark.filterwarnings("ignore::pybiomark._core.errors.PybiomarkWarning")
@pytest.mark.parametrize("name", STUDIES)
def test_each_450k_set_runs_through_to_a_panel_and_its_enrichment(name, tmp_path):
    betas = pb.read(shared(f"meth450k-{name}", "beta.tsv.gz"))
    figures = run(name, tmp_path, full=False)
    assert figures["balanced_accuracy"] > 0.6 and 0 < figures["p_adjusted"] <= 1
    calls = pb.Panel.load(tmp_path / name / "panel").predict(betas)["call"]
    truth = table(shared(f"meth450k-{name}"), "samples").set_index("sample")[STUDIES[name][0]]
    assert (calls == truth[calls.index]).mean() > 0.9


def test_the_command_tells_which_measure_holds_the_signal(tmp_path):
    rng = np.random.default_rng(0)
    probes = pd.DataFrame({"gene": np.arange(360) // 12, "position": np.arange(360) + 1})
    probes = probes.assign(gene="G" + probes["gene"].astype(str)).rename(index="cg{}".format)
    betas = rng.random((30, 12, 40))
    # Sorting a gene's betas keeps their mean, and smooths their course.
    betas[:6, :, ::2] = np.sort(betas[:6, :, ::2], axis=1)
    sheet = pd.DataFrame({"kind": ["smooth", "rough"] * 20}).rename(index="s{}".format)
    values = pd.DataFrame(betas.reshape(360, 40), probes.index, sheet.index)
    for name, frame in (("probes", probes), ("samples", sheet), ("betas", values)):
        frame.to_csv(tmp_path / f"{name}.csv", index_label="id")
    (tmp_path / "sets.gmt").write_text("planted\t\tG0\tG1\tG2\tG3\tG4\tG5\nother\t\tG8\tG9\n")
    invoke(
        "methylation", tmp_path / "betas.csv", "--samples", tmp_path / "samples.csv",
        "--manifest", tmp_path / "probes.csv", "--label", "kind", "--measure", "mean",
        "--measure", "deriv", "--gene-sets", tmp_path / "sets.gmt", "--step", 15, "--genes", 2,
        "--model", "l1_logistic", "--jobs", 1, "--out", tmp_path,
    )  # fmt: skip
    errors = table(tmp_path, "errors").set_index("measure")["total"]
    assert errors["mean"] > 0.25 and errors["deriv"] == errors["all"] == 0
    passing = table(tmp_path, "enrichment").query("p_adjusted < 0.01")
    assert set(passing["set"]) == {"planted"} and set(passing["measure"]) == {"deriv", "all"}
    assert all(gene.endswith(":deriv") for gene in pb.Panel.load(tmp_path / "panel").genes)


@pytest.mark.r
def test_the_commands_eliminate_enrich_and_attract(tmp_path):
    adata, data = simulate(n_genes=100, n_informative=20, effect=3), tmp_path / "data.h5ad"
    pb.write(adata, data)
    theirs = [name.replace("g", "mouse") for name in adata.var_names]
    pd.DataFrame({"from": theirs, "to": adata.var_names}).to_csv(tmp_path / "map.csv", index=False)
    sets = {"planted": theirs[:20], "other": theirs[20:]}
    (tmp_path / "sets.gmt").write_text(
        "".join("\t".join([k, "", *v]) + "\n" for k, v in sets.items())
    )
    (tmp_path / "links.csv").write_text("from,to\nmouse0000,mouse0099\nmouse0099,mouse0001\n")
    known = ["--gene-sets", tmp_path / "sets.gmt", "--mapping", tmp_path / "map.csv"]
    labelled = [data, "--label", "class", "--jobs", 1, "--out", tmp_path]

    assert "selects 25" in invoke("eliminate", *labelled, "--step", 25, "--model", "shallow_forest")
    said = invoke(
        "enrich", data, "--genes", tmp_path / "features.tsv", "--top", 20, *known,
        "--network", tmp_path / "links.csv", "--out", tmp_path,
    )  # fmt: skip
    assert "under 0.05: planted" in said and "holds 2 of the 20 listed genes, with 1 conn" in said
    assert table(tmp_path, "sweep")["set"][0] == "planted"
    assert "1 tell the classes" in invoke("attract", *labelled, *known, "--rivals")
    assert table(tmp_path / "rivals", "ease")["set"][0] == "planted"
