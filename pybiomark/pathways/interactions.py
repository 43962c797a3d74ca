"""Laying a panel on a known interaction network."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pybiomark._core.errors import InputError
from pybiomark._core.identifiers import as_texts
from pybiomark.pathways.enrichment import distinct_genes
from pybiomark.pathways.identifiers import translation
from pybiomark.pathways.membership import check_overlap

_ENDS = ["source", "target"]


def _links(network: pd.DataFrame, mapping: pd.DataFrame | None) -> pd.DataFrame:
    if not isinstance(network, pd.DataFrame) or network.shape[1] < 2:
        raise InputError("A network is a table whose first two columns hold each link's genes.")
    whole = network.dropna(subset=network.columns[:2])
    links = pd.DataFrame({end: as_texts(whole.iloc[:, i]) for i, end in enumerate(_ENDS)})
    kinds = whole.iloc[:, 2].astype(object).fillna("") if whole.shape[1] > 2 else [""] * len(whole)
    links["kind"] = [str(kind) for kind in kinds]
    if mapping is not None:
        partners = translation(mapping)
        for end in _ENDS:
            links = links.assign(**{end: links[end].map(partners.get)}).explode(end).dropna()
    return links[links["source"] != links["target"]].drop_duplicates().reset_index(drop=True)


def lay_on_network(
    genes: Iterable[Any],
    network: pd.DataFrame,
    *,
    background: Iterable[Any] | None = None,
    identifiers: pd.Series | None = None,
    mapping: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Find a panel's genes, and their neighbours, in a network such as PluriNetWork.

    Args:
        genes: The panel.
        network: A row for each link: its two genes, then optionally its kind.
        background: All the data's genes, to check that the network uses their identifiers.
        identifiers: The network's kind of identifier for each name in `genes`.
        mapping: A table from the network's identifiers (first column) to the data's (second).

    Returns:
        The nodes and the links. Nodes, by gene: `role`, `degree` in the whole network, and
        `panel_neighbours`. The roles are `panel`; `absent`, for a panel gene that the network
        lacks; `connector`, linked to two or more panel genes; and `neighbour`, linked to one.
        Links (`source`, `target`, `kind`) are those that touch a panel gene.
    """
    panel, links = distinct_genes(genes, identifiers), _links(network, mapping)
    ends = links[_ENDS].to_numpy()
    pairs = pd.DataFrame(np.vstack([ends, ends[:, ::-1]]), columns=_ENDS).drop_duplicates()
    if background is not None:
        check_overlap(distinct_genes(background, identifiers), pairs["source"], "network")
    beside = pairs.loc[pairs["target"].isin(panel), "source"].value_counts().sort_index()
    others = beside.drop(panel, errors="ignore").sort_values(ascending=False, kind="stable")
    names = pd.Index([*panel, *others.index], name="gene", dtype=object)
    degree = pairs["source"].value_counts().reindex(names, fill_value=0)
    beside = beside.reindex(names, fill_value=0)
    role = np.select(
        [degree == 0, names.isin(panel), beside > 1], ["absent", "panel", "connector"], "neighbour"
    )
    nodes = pd.DataFrame({"role": role, "degree": degree, "panel_neighbours": beside})
    return nodes, links[links[_ENDS].isin(list(panel)).any(axis=1)].reset_index(drop=True)
