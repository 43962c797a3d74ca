"""The look that all plots share."""

import io
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colour-blind-safe colours, then three of Paul Tol's. Markers tell apart the rest.
COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
    "#56B4E9", "#000000", "#882255", "#999933", "#332288",
)  # fmt: skip
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#777777"
DIVERGING = "RdBu_r"


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def plain(name: Any, width: int = 28) -> str:
    """A user's name for a gene or class as a label: shortened, and never read as mathematics."""
    text = str(name)
    if len(text) > width:
        text = f"{text[: width - 9]}…{text[-8:]}"
    # A legend leaves out labels that start with an underscore.
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def plain_all(names: Iterable[Any]) -> list[str]:
    return [plain(name) for name in names]


def axes(ax: Axes | None, width: float = 6.0, height: float = 3.8) -> Axes:
    """`ax` in the shared style; for None, the axes of a new figure of this size in inches."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=(width, height), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def legend(ax: Axes, title: str | None = None) -> None:
    """A legend beside the plot, where it hides no data."""
    ax.legend(title=title, frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))


def take_svg(ax: Axes) -> bytes:
    """The figure of `ax` as SVG. The figure is closed."""
    import matplotlib.pyplot as plt

    figure, buffer = ax.get_figure(root=True), io.BytesIO()
    if not isinstance(figure, Figure):
        raise TypeError("The axes belong to no figure.")
    with mpl.rc_context({"svg.hashsalt": "pybiomark", "svg.fonttype": "none"}):
        figure.savefig(buffer, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    plt.close(figure)
    return buffer.getvalue()
