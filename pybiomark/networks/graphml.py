"""A network as GraphML, which Cytoscape, Gephi, igraph and NetworkX read."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

_TYPES = {"b": "boolean", "i": "long", "f": "double"}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    # XML has no way to write most control characters.
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(value))


def write_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    """Write `nodes`, indexed by name, and `edges` from `parent` to `child`, with their columns."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = ElementTree.Element("graph", edgedefault="directed")
    ends = edges[["parent", "child"]].set_axis(["source", "target"], axis=1)
    for kind, keys, table in (
        ("node", pd.DataFrame({"id": nodes.index}), nodes.assign(name=nodes.index)),
        ("edge", ends, edges.drop(columns=["parent", "child"])),
    ):
        for column in table:
            described = {"id": f"{kind}_{column}", "for": kind, "attr.name": str(column)}
            described["attr.type"] = _TYPES.get(table[column].dtype.kind, "string")
            ElementTree.SubElement(root, "key", described)
        for key, row in zip(keys.to_dict("records"), table.to_dict("records"), strict=True):
            element = ElementTree.SubElement(graph, kind, {k: _text(v) for k, v in key.items()})
            for column, value in row.items():
                if pd.notna(value):
                    data = ElementTree.SubElement(element, "data", key=f"{kind}_{column}")
                    data.text = _text(value)
    root.append(graph)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
