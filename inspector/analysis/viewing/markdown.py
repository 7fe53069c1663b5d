"""Markdown as HTML that loads nothing: stored HTML stays text, an image is named, and a link only shows its target."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from inspector.model.language import tr

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PREVIEW_CHARACTERS = 100_000

# The window lays out one part at a time, between repaints.
_PART, _LARGEST_PART = 3_000, 24_000
_CODE_LINES, _MOST_BLOCKS = 100, 2_000
_LONG_LINE = re.compile(r"^.{8000}", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n((?:.*\n){1,60}?)---(?:\n|\Z)")
_ENDS_OF_PARTS = {("list_item_close", 1), ("tr_close", 2)}


def markdown_parts(text: str) -> tuple[tuple[str, ...], bool]:
    """The HTML in parts that each stand alone, and whether that is all of it."""
    too_long = _LONG_LINE.search(text, 0, PREVIEW_CHARACTERS)
    end = too_long.start() if too_long else PREVIEW_CHARACTERS
    source = _FRONT_MATTER.sub(lambda found: f"```\n{found[1]}```\n", text[:end])
    parser = _parser()
    parts: list[str] = []
    blocks = 0
    for tokens in _batches(parser.parse(source)):
        part = parser.renderer.render(tokens, parser.options, {})
        blocks += sum(map(part.count, ("<td", "<li", "<p", "<h")))
        if len(part) > _LARGEST_PART or blocks > _MOST_BLOCKS:
            return tuple(parts), False
        parts.append(part.replace("<table>", '<table border="1" cellspacing="0" cellpadding="5">'))
    return tuple(parts), len(text) <= end


def _batches(tokens: Sequence["Token"]) -> Iterator[list["Token"]]:
    """Long lists and tables are closed at the end of a batch, and opened again in the next."""
    batch: list[Token] = []
    opened: list[Token] = []
    size = items = 0
    for token in _with_short_code(tokens):
        batch.append(token)
        size += len(token.content) + 8
        items = 0 if token.level == 0 else items + (token.type == "list_item_close" and token.level == 1)
        if token.nesting:
            opened = [*opened, token] if token.nesting > 0 else opened[:-1]
        if size > _PART and (not opened or (token.type, token.level) in _ENDS_OF_PARTS):
            yield batch + [it.copy(nesting=-1, attrs={}) for it in reversed(opened)]
            batch, size = [_resumed(it, items) for it in opened], 0
    if batch:
        yield batch


def _resumed(token: "Token", items: int) -> "Token":
    return token.copy(attrs={"start": int(token.attrs.get("start", 1)) + items}) if token.tag == "ol" else token


def _with_short_code(tokens: Sequence["Token"]) -> Iterator["Token"]:
    for token in tokens:
        if token.type in ("fence", "code_block"):
            lines = token.content.split("\n")[:-1] if token.content.endswith("\n") else token.content.split("\n")
            for at in range(0, len(lines), _CODE_LINES):
                yield token.copy(type="code_block", content="\n".join(lines[at : at + _CODE_LINES]))
        else:
            yield token


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    def image(_: Any, tokens: Sequence["Token"], index: int, *__: Any) -> str:
        name = tokens[index].content or str(tokens[index].attrs["src"])[:200]
        said = tr("image not loaded: {0}").format(name)
        return f'<span class="image">[{escape(said)}]</span>'

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.add_render_rule("image", image)
    return parser
