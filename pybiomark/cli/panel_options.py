"""Options of the commands that build or apply a panel."""

import re
from pathlib import Path
from typing import Annotated

import typer

from pybiomark._core.errors import InputError

PanelFile = Annotated[Path, typer.Argument(metavar="PANEL", help="A panel.json, or its folder.")]
Cdf = Annotated[Path | None, typer.Option("--cdf", help="The chip's CDF file, for CEL files.")]
GenesIn = Annotated[
    str | None, typer.Option("--genes-in", help="rows or columns, if the data leaves it open.")
]
Decimal = Annotated[str | None, typer.Option("--decimal", help='"." or ",", if that is unclear.')]
Groups = Annotated[
    str | None,
    typer.Option("--groups", help="The column of samples that belong together, such as patient."),
]
NewScale = Annotated[
    str | None,
    typer.Option("--scale", help="The data's scale if not the panel's: log, linear, counts or ct."),
]
Impute = Annotated[bool, typer.Option("--impute", help="Fill missing genes with training means.")]
Prevalence = Annotated[
    list[str] | None,
    typer.Option("--prevalence", metavar="CLASS=SHARE", help="A class's share in future use."),
]


def prevalence_of(texts: list[str] | None) -> dict[str, float] | None:
    """`["Tumor=0.1"]` as `{"Tumor": 0.1}`."""
    try:
        pairs = (text.rsplit("=", 1) for text in texts or ())
        return {name: float(share) for name, share in pairs} or None
    except ValueError as error:
        raise InputError(
            f"Give each --prevalence as CLASS=SHARE, such as Tumor=0.1; got {texts}."
        ) from error


def gene_list(option: str | None) -> list[str] | None:
    """The names in an option: with commas between them, or in a file."""
    if option is None:
        return None
    is_file = "," not in option and Path(option).is_file()
    try:
        text = Path(option).read_text(encoding="utf-8-sig") if is_file else option
    except UnicodeError as error:
        raise InputError(f"{option} is not UTF-8 text. Save it with one gene a line.") from error
    return [name for part in re.split(r"[,;\t\r\n]", text) if (name := part.strip(' "'))]
