from collections.abc import Iterator

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import at_option, thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table, wrapped
from inspector.model.context import ContextPart, ModelContext, tell_notes, tell_tokens
from inspector.model.text import one_line


@click.command("context")
@with_inspector()
@thread_option
@at_option
@click.option("--reveal", is_flag=True, help="Show secrets instead of masking them.")
def command(memory: Inspector, as_json: bool, thread_id: str, at: str | None, reveal: bool) -> None:
    """Show what the model was given: skills, memory files, the summary and the messages.

    At a checkpoint from which the model was called, that is the call's request. At any other, it is what the next call
    would start from. SINCE says whether the part's source has changed, with `?` where the data doesn't tell.
    """
    with progress_bar("Reading the thread..."):
        context = memory.context(thread_id, at=at, reveal=reveal)
    warn(context.problems)
    if as_json:
        print_json(context)
        return
    print_table(("kind", "name", "tokens", "since", "text"), _rows(context), empty="Nothing yet.")
    click.echo()
    for sentence in (tell_tokens(context), *tell_notes(context)):
        click.echo(wrapped("", sentence))


def _rows(context: ModelContext) -> Iterator[tuple[object, ...]]:
    for part in context.parts:
        yield part.kind, part.name, part.tokens, _since(part), _text(context, part)
        for item in part.recalled:
            since = "deleted" if item.deleted else "changed" if item.stale else None
            yield (
                "  recalled" if item.certain else "  recalled?",
                item.address.label,
                None,
                since,
                one_line(item.text, 60),
            )


def _since(part: ContextPart) -> str | None:
    if part.origin is None:
        return None
    since = {None: "?", False: "same", True: "deleted" if part.origin.deleted else "changed"}[part.origin.stale]
    return f"{since} (inferred)" if part.origin.basis == "path" else since


def _text(context: ModelContext, part: ContextPart) -> str:
    if part.kind == "summary":
        return f"In place of {len(context.replaced):,} messages" if context.replaced else "In place of older messages"
    return f"Evicted to {part.saved_to}" if part.saved_to else one_line(part.text, 60)
