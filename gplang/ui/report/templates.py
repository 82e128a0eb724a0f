"""Renders the reports' Jinja templates. Every text is escaped, unless it is our own `Markup`."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gplang.ui.terminal import printable


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return printable(environment.get_template(template).render(values))
