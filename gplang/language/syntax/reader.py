"""The lexer and parser: text to S-expressions, by the grammar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedCharacters

from gplang.language.syntax.forms import Form, Shape, unquote
from gplang.support import limits
from gplang.support.errors import Source, SourceError, Span, UnfinishedInput
from gplang.support.files import SHIPPED

_CLOSER = {"OPEN_CALL": ")", "OPEN_VECTOR": ")", "OPEN_BLOCK": "]"}
_ATOMS = {
    "NUMBER": Shape.NUMBER,
    "NAME": Shape.NAME,
    "BARRED_NAME": Shape.NAME,
    "STRING": Shape.STRING,
    "KEYWORD": Shape.KEYWORD,
    "COMMENT": Shape.COMMENT,
}
_STRAY = {
    '"': "this string is not closed on its line",
    "|": "this |name| is empty, or not closed on its line",
    "#": "# only starts a vector, as in #(1 2 3); a comment starts with ;",
    ":": "an option's name must follow the colon at once",
}


class Document(NamedTuple):
    """A parsed file: its source, top-level forms and comments."""

    source: Source
    forms: list[Form]
    comments: list[Form]


def _brackets(shape: Shape, items: list[Token]) -> Form:
    opener, *parts, closer = items
    opened, closed = opener.value, closer.value
    span = Span(opened.source, opened.start, closed.end)
    return Form(shape, parts=_forms(parts), span=span)


def _forms(items: list[Token]) -> list[Form]:
    return [item.value if isinstance(item, Token) else item for item in items]


class _Builder(Transformer[Token, list[Form]]):
    """Parser actions that build forms as it reduces, so that no deep Lark tree ever exists.

    `read` has put an atom's form, or a bracket's span, in each token's value.
    """

    def start(self, items: list[Token]) -> list[Form]:
        return _forms(items)

    def call(self, items: list[Token]) -> Form:
        return _brackets(Shape.CALL, items)

    def block(self, items: list[Token]) -> Form:
        return _brackets(Shape.BLOCK, items)

    def vector(self, items: list[Token]) -> Form:
        return _brackets(Shape.VECTOR, items)


@cache
def _parser() -> Lark:
    grammar = SHIPPED / "grammar" / "gplang.lark"
    return Lark.open(str(grammar), parser="lalr", lexer="basic", transformer=_Builder())


@cache
def is_plain_name(name: str) -> bool:
    """Whether a name reads back as itself without bars around it."""
    number, plain = (
        _parser().get_terminal(kind).pattern.to_regexp() for kind in ("NUMBER", "NAME")
    )
    return bool(re.fullmatch(plain, name)) and not re.fullmatch(number, name)


def tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each token, as far as the text has tokens."""
    with suppress(UnexpectedCharacters):
        for token in _parser().lex(text, dont_ignore=True):
            yield token.type, token.start_pos or 0, token.end_pos or 0


def bracket_balance(text: str) -> int:
    """How many more brackets a text opens than it closes."""
    return sum(kind.startswith("OPEN") - kind.startswith("CLOSE") for kind, _, _ in tokens(text))


def _check_size(source: Source) -> None:
    """Counting is far quicker than reading, so too much is refused before it is read."""
    kinds = *_ATOMS, "OPEN_BLOCK", "OPEN_VECTOR"
    pattern = "|".join(
        _parser().get_terminal(k).pattern.to_regexp() for k in kinds if k != "NUMBER"
    )
    for match in islice(re.finditer(pattern, source.text), limits.NODES, None):
        cause = f"the program is over the limit of {limits.NODES:,} nodes"
        raise SourceError(Span(source, *match.span()), cause)


def read(source: Source) -> Document:
    """The forms and comments of a text."""
    if len(source.text) > limits.NODES:
        _check_size(source)
    parser = _parser().parse_interactive("")
    comments: list[Form] = []
    unclosed: list[Token] = []
    try:
        for token in _parser().lex(source.text, dont_ignore=True):
            start = token.start_pos or 0
            token.value = span = Span(source, start, start + len(token))
            if token.type in _ATOMS:
                text = unquote(token) if token[0] in '"|' else str(token)
                token.value = Form(_ATOMS[token.type], text, span=span)
            elif token.type in _CLOSER:
                unclosed.append(token)
            elif token.type.startswith("CLOSE"):
                _close(unclosed, token)
            else:
                continue
            if len(unclosed) > limits.NESTING:
                raise SourceError(
                    span, f"brackets nest deeper than the limit of {limits.NESTING:,}"
                )
            if token.type == "COMMENT":
                comments.append(token.value)
            else:
                parser.feed_token(token)
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        cause = _STRAY.get(error.char, f"a program cannot hold the character {error.char!r}")
        raise SourceError(Span(source, at, at + 1), cause) from None
    if unclosed:
        opener = unclosed[-1]
        cause = f"this {opener} is never closed; a {_CLOSER[opener.type]} is missing"
        raise UnfinishedInput(opener.value, cause)
    return Document(source, cast(list[Form], parser.feed_eof()), comments)


def _close(unclosed: list[Token], closer: Token) -> None:
    """Match a closing bracket. The parser would refuse it too, but could not name its partner."""
    if not unclosed:
        raise SourceError(closer.value, f"this {closer} closes nothing")
    opener = unclosed.pop()
    if closer != _CLOSER[opener.type]:
        place = "line {}, column {}".format(*opener.value.source.locate(opener.value.start))
        cause = f"expected {_CLOSER[opener.type]} to close the {opener} at {place}"
        raise SourceError(closer.value, cause)
