"""A plot as a picture, for R's graphics devices."""

import io
from typing import cast

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def take_png(ax: Axes) -> bytes:
    """The figure of `ax` as PNG. The figure is closed."""
    figure, buffer = cast(Figure, ax.get_figure(root=True)), io.BytesIO()
    figure.savefig(buffer, format="png", dpi=200)
    plt.close(figure)
    return buffer.getvalue()
