import matplotlib.pyplot as plt
import numpy as np
import pytest

from pybiomark._core.errors import InputError
from pybiomark.pl.embedding import pca
from pybiomark.pp.components import principal_components
from tests.plain_r import plain_r
from tests.support import simulate


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")


@pytest.mark.r
def test_components_are_limmas_mds():
    x = simulate(20, 700, n_informative=40).X
    theirs = plain_r(
        """found <- limma::plotMDS(x, gene.selection = "common", plot = FALSE)
        keep(points = cbind(found$x, found$y), shares = found$var.explained)""",
        x=x.T,
    )
    ours = principal_components(x)
    np.testing.assert_allclose(ours.abs(), np.abs(theirs["points"]) * np.sqrt(500))
    assert ours.columns[0] == f"PC1 ({theirs['shares'][0]:.0%})"


def test_every_sample_is_drawn_and_every_group_named():
    adata = simulate(30)
    adata.X[0, 0] = adata.X[:, 1] = np.nan
    adata.obs["batch"] = [None, *["$x$"] * 14, *["_y"] * 15]
    ax = pca(adata, "batch", shape="class")
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == 30
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == [r"\$x\$", " _y", "not given", "A", "B"]


def test_coordinates_are_drawn_as_given():
    table = principal_components(simulate(10).X)
    ax = pca(table, ["a"] * 10)
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), table)
    with pytest.raises(InputError, match="each of 10 samples"):
        pca(table, ["a"])
