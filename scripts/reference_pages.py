"""An MkDocs hook that writes the API and command references from the code."""

import importlib
from collections.abc import Iterator
from typing import Any

import typer.main

import pybiomark
from pybiomark.cli.app import app

PACKAGES = ("tl", "pp", "io", "pl", "selection", "classification", "transforms", "networks")
PACKAGES += ("pathways", "evaluation", "resampling", "datasets")


def _api() -> Iterator[str]:
    for name in ("", *PACKAGES):
        package = importlib.import_module(f"pybiomark.{name}") if name else pybiomark
        yield f"## {package.__name__}\n\n{package.__doc__}\n"
        for member in (getattr(package, public) for public in package.__all__):
            if callable(member):
                yield f"::: {member.__module__}.{member.__name__}\n"


def _commands() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        yield f"## {name}\n\n{command.help}\n\n| Option | Meaning | Default |\n|---|---|---|"
        for option in command.params:
            is_flag = option.opts[0].startswith("-")
            spelling = " / ".join([*option.opts, *option.secondary_opts])
            default = "required" if option.required else option.default
            yield (
                f"| `{spelling if is_flag else option.metavar or spelling.upper()}` "
                f"| {option.help or ''} | {'' if default is None else default} |"
            )
        yield ""


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    lines = {"api.md": _api, "commands.md": _commands}.get(page.file.src_uri, tuple)()
    return "\n".join([markdown, *lines])
