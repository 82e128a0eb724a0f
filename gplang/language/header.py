"""Parser of the `world` form, which is read first because it decides which names exist."""

import re
from itertools import zip_longest

from gplang.language.syntax.forms import Form, Shape
from gplang.language.syntax.reader import Document
from gplang.language.tree import Header, OptionValue
from gplang.support.errors import SourceError


def read_header(document: Document) -> Header | None:
    """The world and options that a program asks for, if it does."""
    if not document.forms or document.forms[0].head != "world":
        return None
    form = document.forms[0]
    if len(form.parts) < 2 or form.parts[1].shape not in (Shape.NAME, Shape.STRING):
        raise SourceError(form.span, "name the world, as in (world maze)")
    _, name, *rest = form.parts
    options: dict[str, OptionValue] = {}
    spans = {"": name.span}
    for keyword, value in zip_longest(rest[::2], rest[1::2]):
        if keyword.shape is not Shape.KEYWORD:
            raise SourceError(keyword.span, "expected an option, as in :steps 600")
        option = keyword.text[1:].casefold().replace("-", "_")
        if option in options:
            raise SourceError(keyword.span, f"{keyword.text} is given twice")
        if value is None or value.shape not in (Shape.NUMBER, Shape.STRING, Shape.NAME):
            raise SourceError(keyword.span, f'{keyword.text} needs a number, name or "string"')
        options[option] = _value(value)
        spans[option] = keyword.span._replace(end=value.span.end)
    evolved_on = str(options.pop("evolved_on", ""))
    return Header(name.text, options, evolved_on, spans)


def _value(form: Form) -> OptionValue:
    if form.shape is Shape.NUMBER:
        return int(form.text) if re.fullmatch(r"[+-]?\d{1,30}", form.text) else float(form.text)
    if form.shape is Shape.NAME and form.text.casefold() in ("true", "false"):
        return form.text.casefold() == "true"
    return form.text
