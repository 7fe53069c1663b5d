"""Writes whose version is gone: the record has been put again since, or deleted. Only a call's own words show them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from inspector.analysis.writes.records.claims import Claim, evidence_of
from inspector.analysis.writes.records.fits import RecordFit, Suspect, call_fit
from inspector.analysis.writes.records.habits import Habits
from inspector.analysis.writes.records.stored import Kind, Record
from inspector.analysis.writes.records.survey import Survey
from inspector.model.evidence import ReasonCode
from inspector.model.store import Namespace


@dataclass
class _Tool:
    """How a tool's calls fitted the records that it surely wrote."""

    kinds: set[Kind] = field(default_factory=set)
    fed: set[int] = field(default_factory=set)
    key_arguments: set[int | None] = field(default_factory=set)
    reports: set[str] = field(default_factory=set)
    takes_labels: bool = False
    returns_key: bool = False
    by_caller: dict[object, list[Record]] = field(default_factory=lambda: defaultdict(list))
    keys: set[str] = field(default_factory=set)
    namespaces: set[Namespace] = field(default_factory=set)
    listed: dict[int, set[Record]] = field(default_factory=lambda: defaultdict(set))
    """The records in which it added to a list, by the hash of each text in their lists."""

    def add(self, fit: RecordFit) -> None:
        self.kinds.add(fit.record.kind)
        self.fed |= fit.fed - {fit.key_argument}
        self.key_arguments.add(fit.key_argument)
        self.reports.add(fit.author.actor.reports)
        self.takes_labels |= bool(fit.labels_given) or fit.names_thread
        self.returns_key |= fit.key_in_result and fit.record.generated_key
        self.by_caller[_caller(fit.author)].append(fit.record)
        self.keys.add(fit.record.item.key)
        self.namespaces.add(fit.record.item.namespace)
        listed = fit.record.listed_texts()
        for text in listed if listed & fit.texts else ():
            self.listed[text].add(fit.record)

    def is_used_to_write(self, call: Suspect) -> bool:
        """Whether the call brings a text as the writing ones did, and answers as they did."""
        actor = call.actor
        return actor.reports in (*self.reports, "wrote") and any(name in self.fed for name, _ in actor.arguments)

    def namespace_of(self, call: Suspect) -> Namespace | None:
        """The only one in which it has written for the same user, or in the same thread."""
        seen = {record.item.namespace for record in self.by_caller.get(_caller(call), ())}
        return seen.pop() if len(seen) == 1 and not self.takes_labels else None


def earlier_claims(survey: Survey, habits: Habits) -> Iterator[Claim]:
    tools: dict[str, _Tool] = defaultdict(_Tool)
    for name, fits in habits.of_tool.items():
        for fit in fits:
            tools[name].add(fit)
    by_key: dict[int, list[Record]] = defaultdict(list)
    for record in survey.fits:
        if survey.has_own_key(record):
            by_key[record.key].append(record)
    gone: dict[int, Claim] = {}
    written: set[tuple[str, Record]] = set()
    for call in sorted(survey.finder.calls, key=lambda it: it.actor.start):
        if habits.has_written(call) or call.actor.reports == "nothing" or survey.only_reads(call):
            continue
        tool = tools.get(call.actor.name)
        names = dict.fromkeys([*call.actor.tokens, *(text.whole for _, text in call.actor.arguments)])
        named = [record for name in names for record in by_key.get(name, ())]
        if len(named) == 1:
            claim = _by_key(survey, call, named[0], tool, (call.actor.name, named[0]) in written)
            written.update([(call.actor.name, named[0])] if claim else [])
        elif named:
            claim = None
        else:
            claim = _of_gone_record(survey, call, tool, gone)
            if tool and not claim:
                claim = _at_home(call, tool) or _still_listed(survey, call, tool)
        if claim:
            yield claim


def _caller(call: Suspect) -> object:
    return call.actor.user or call.thread_id


def _by_key(survey: Survey, call: Suspect, record: Record, tool: _Tool | None, wrote_before: bool) -> Claim | None:
    """The call names a key that only this record has, and ran before its last change."""
    actor, item = call.actor, record.item
    if actor.start > record.end or actor.reports == "deleted":
        return None
    fit = call_fit(record, call)
    record.forget_words()
    is_first = fit.key_argument is None and survey.is_first_to_name(call, record)
    takes_key_so = tool is not None and (fit.key_in_result or fit.key_argument in tool.key_arguments)
    as_usual = tool is not None and record.kind in tool.kinds and takes_key_so and tool.is_used_to_write(call)
    if not as_usual and not (fit.reports_write and fit.key_in_result and (is_first or wrote_before or fit.spots)):
        return None
    habit: tuple[ReasonCode, ...] = ("writes_such_records",) if as_usual else ()
    evidence = (*evidence_of(fit), *habit, "record_changed_since")
    return Claim(call, item.namespace, item.key, evidence, "earlier", created=is_first)


def _at_home(call: Suspect, tool: _Tool) -> Claim | None:
    """Many users have a key such as `profile`. The tool has surely written this caller's, later on."""
    if not tool.is_used_to_write(call) or tool.namespace_of(call) is None:
        return None
    has_one_key = len(tool.keys) == 1 and len(tool.namespaces) > 1 and tool.key_arguments == {None}
    given = {text.whole for name, text in call.actor.arguments if name in tool.key_arguments}
    records = {it for it in tool.by_caller[_caller(call)] if has_one_key or it.key in given}
    if len(records) != 1 or call.actor.start > (record := records.pop()).end or record.generated_key:
        return None
    fit = call_fit(record, call)
    record.forget_words()
    evidence = (*evidence_of(fit), "writes_such_records", "same_caller", "record_changed_since")
    return Claim(call, record.item.namespace, record.item.key, evidence, "earlier")


def _still_listed(survey: Survey, call: Suspect, tool: _Tool) -> Claim | None:
    """The tool adds to a list, and one list still has a text that no other call of it brought."""
    texts = [text.whole for name, text in call.actor.arguments if name in tool.fed and text.whole in tool.listed]
    records = {record for text in texts for record in tool.listed[text]}
    if len(records) != 1 or not tool.is_used_to_write(call) or call.actor.start > (record := records.pop()).end:
        return None
    bringers = {it.value for text in texts for it in survey.finder.naming[text].spans}
    fit = call_fit(record, call)
    record.forget_words()
    if any(it is not call and it.actor.name == call.actor.name for it in bringers) or (call.actor.user and not fit.own):
        return None
    evidence = (*evidence_of(fit), "writes_such_records", "record_changed_since")
    return Claim(call, record.item.namespace, record.item.key, evidence, "earlier")


def _of_gone_record(survey: Survey, call: Suspect, tool: _Tool | None, gone: dict[int, Claim]) -> Claim | None:
    """The call names one generated key, which the Store no longer has. `gone` keeps the last write to each."""
    actor = call.actor
    keys = [key for key in actor.ids if key not in survey.key_counts]
    if len(keys) != 1:
        return None
    key, last = keys[0], gone.get(keys[0])
    is_given = any(text.whole == key for _, text in actor.arguments)
    if last and last.version == "deletion" and actor.reports == "deleted":
        return None
    evidence: tuple[ReasonCode, ...]
    if actor.reports == "deleted" and is_given and (last or tool):
        evidence = ("key_in_arguments", "result_reports_deletion", "record_gone")
        claim = Claim(call, None, None, evidence, "deletion", key_hash=key)
    elif tool and tool.is_used_to_write(call) and (last or (tool.returns_key and key in actor.tokens)):
        evidence = ("key_in_arguments" if is_given else "key_in_result", "writes_such_records", "record_gone")
        claim = Claim(call, None, None, evidence, "earlier", created=not is_given and not last, key_hash=key)
    else:
        return None
    namespace = tool.namespace_of(call) if tool else None
    if namespace is None and last and _caller(last.author) == _caller(call):
        namespace = last.namespace
    gone[key] = replace(claim, namespace=namespace)
    return gone[key]
