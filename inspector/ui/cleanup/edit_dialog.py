"""Add, edit or put back a memory, or change its TTL: fill in, review the diff, save."""

import asyncio
from datetime import timedelta
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QWidget

from inspector.api.cleanup.editing import apply_edit, file_contents, open_draft, preview_edit
from inspector.api.diff import compare
from inspector.model.address import StoreAddress
from inspector.model.cleanup_rule import age_text
from inspector.model.editing import Draft, Edit, EditPreview, Raced
from inspector.model.errors import BadInputError, InspectorError, NotFoundError
from inspector.model.store import dotted, parse_namespace
from inspector.model.subjects import Given
from inspector.model.writes import Version
from inspector.ui.cleanup.edit_form import ContentsEditor, KindChoice, TtlChoice
from inspector.ui.cleanup.job_dialog import JobDialog
from inspector.ui.cleanup.undo_dialog import announce
from inspector.ui.recall.embed_option import EmbedOption
from inspector.ui.shell import Shell
from inspector.ui.viewer.views import DiffView
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.dialogs import choose_file, confirm
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row, surface

Purpose = Literal["add", "edit", "ttl", "put back"]


class EditDialog(JobDialog):
    def __init__(self, shell: Shell, purpose: Purpose, address: StoreAddress, data: bytes | None = None) -> None:
        super().__init__(shell)
        titles = {
            "add": self.tr("Add a memory"),
            "edit": self.tr("Edit a memory"),
            "ttl": self.tr("Set or clear a TTL"),
            "put back": self.tr("Put back an earlier version"),
        }
        self.name(titles[purpose], self.tr("Review…"))
        self._purpose, self._address, self._given = purpose, address, data
        self._draft: Draft | None = None
        self._reviewed: EditPreview | None = None
        self._saving = False
        self.namespace = field(self.tr("Namespace"), "users.alice.memories")
        self.namespace.setText(dotted(address.namespace))
        self.key = field(self.tr("Key"), "/notes.md")
        labels = Label(self.tr("Namespace"), tone="muted"), Label(self.tr("Key"), tone="muted")
        self.kind = KindChoice()
        self.key.textChanged.connect(self.kind.follow_key)
        place = surface(column(row(labels[0], self.namespace, labels[1], self.key), self.kind))
        self.contents = ContentsEditor(self.tr("Contents"))
        self.ttl = TtlChoice()
        self.embedding = EmbedOption(shell)
        self._form = surface(column(place, (self.contents, 1), self.ttl, self.embedding))
        self.diff = DiffView(self.tr("Changes"))
        self._diff_card = surface(column(self.diff, margins=1), "card")
        self._load = button(self.tr("Load a file…"), lambda: self.work(self._load_file()))
        self._back = button(self.tr("Back"), self._show_form, icon_name="arrow-left")
        widget: QWidget
        for widget in (self._form, self._diff_card):
            self.body.addWidget(widget, 1)
        for widget in (self._load, self._back):
            self.buttons.insertWidget(0, widget)
        place.setVisible(purpose == "add")
        self.contents.setVisible(purpose != "ttl")
        for widget in (self._form, self._diff_card, self._load, self._back):
            widget.hide()
        self.resize(*((600, 170) if purpose == "ttl" else (860, 560)))

    async def prepare(self) -> None:
        self.subtitle.setText(self.tr("Reading {0}…").format(self._address.label) if self._address.key else "")
        draft = self._draft = await self.shell.clicks.call(open_draft, self._address)
        if draft.version is None and self._purpose in ("edit", "ttl"):
            raise NotFoundError(self.tr("{0} is not in the Store; refresh, or add it.").format(self._address.label))
        self._show_form()
        self.ttl.show_draft(draft, to_set=self._purpose == "ttl")
        hidden = draft.holds_secrets and not self.shell.state.revealed.value
        if self._purpose != "ttl":
            self.contents.hold(draft.data if self._given is None else self._given, hidden=hidden)
        if self._purpose == "add":
            self.kind.suggest(is_file=draft.is_file)
            self.key.setPlaceholderText("/notes.md" if draft.is_file else "profile")
            (self.key if self._address.namespace else self.namespace).setFocus()
        if self._purpose != "ttl":  # Last, since the user may begin to type meanwhile.
            await self.embedding.offer(ticked=draft.among_vectors)
        if self._purpose == "put back":
            self.ok.setEnabled(False)
            await self.proceed()

    async def proceed(self) -> None:
        if self._reviewed is None:
            answer = await self._preview(await self._edit())
            await (self._show_race(answer) if isinstance(answer, Raced) else self._show_review(answer))
            return
        self._saving = True
        try:
            with self.shell.changing():
                saved = await self.shell.jobs.call(apply_edit, self._reviewed)
        finally:
            self._saving = False
        if isinstance(saved, Raced):
            await self._show_race(saved)
            return
        self.shell.refresh()
        announce(self.shell, self.tr("Saved {0}.").format(self._reviewed.edit.address.label), saved.undo_id)
        self.finish()

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        if self._form.isHidden() and self._back.isHidden():
            self.subtitle.hide()
            self.offer_only_close()
            self.fit_height()
        else:
            self.ok.setEnabled(True)

    def reject(self) -> None:
        if self._saving:  # Or the user would take a saved edit for a cancelled one.
            return
        if self.contents.text.document().isModified():
            self.shell.start(self._discard_if_sure(), background=True)
        else:
            super().reject()

    async def _discard_if_sure(self) -> None:
        title, text = self.tr("Discard your edit?"), self.tr("What you typed has not been saved.")
        if await confirm(self, title, text, self.tr("Discard"), "danger"):
            self.done(self.DialogCode.Rejected)

    async def _preview(self, edit: Edit) -> EditPreview | Raced:
        if edit.data is None or not self.embedding.box.isChecked():
            return await self.shell.clicks.call(preview_edit, edit)
        with self.showing_progress():
            return await self.embedding.use(lambda embedder: self.shell.jobs.call(preview_edit, edit, embedder))

    async def _edit(self) -> Edit:
        if self._purpose == "add":
            address = StoreAddress(parse_namespace(self.namespace.text().strip()), self.key.text())
            self._draft = await self.shell.clicks.call(open_draft, address)
            if self._draft.version is not None:
                raise BadInputError(
                    self.tr("{0} already exists; edit it, or choose another key.").format(address.label)
                )
        draft = self._draft
        assert draft
        unchanged = self._purpose == "ttl" or (draft.version is not None and self.contents.data == draft.data)
        data = None if unchanged else self.contents.data
        return Edit(draft.address, draft.version, data, self._is_file(draft), self.ttl.value)

    def _is_file(self, draft: Draft) -> bool:
        if self._purpose == "add":
            return self.kind.is_file
        if self._purpose == "put back":  # A file's earlier version, whatever has become of the item since.
            return draft.is_file or draft.version is None or draft.address.key.startswith("/")
        return draft.is_file

    def _show_form(self) -> None:
        assert self._draft
        self._reviewed = None
        kind = "" if self._is_file(self._draft) else self.tr(" (not a file, so this is its JSON)")
        self.subtitle.setText(self._address.label + kind)
        self.subtitle.setVisible(self._purpose != "add")
        self.banner.say("")
        self._show_step(form=True, diff=False)
        self.ok.setText(self.tr("Review…"))
        self.ok.setEnabled(True)

    async def _show_review(self, preview: EditPreview) -> None:
        edit, value = preview.edit, preview.value
        if value:
            notes = self.tr("in the Store now"), self.tr("as it will be saved")
            await self._compare(edit.address.key, value.before, value.after, notes, as_file=value.as_file)
        lines = [self.tr("Database: {0}\nItem: {1}").format(preview.database, edit.address.label)]
        if self._purpose == "add":
            lines.append(self.tr("It will be a file.") if edit.is_file else self.tr("It will be a JSON record."))
        if isinstance(edit.ttl, timedelta):
            lines.append(self.tr("It will expire {0} from now.").format(age_text(edit.ttl)))
        elif edit.ttl == "clear":
            lines.append(self.tr("It will never expire."))
        if edit.data is not None and edit.data == self._given:
            lines.append(self.tr("The Store keeps no history: this version was rebuilt from tool calls, so check it."))
        self.subtitle.setText("\n".join(lines))
        self.subtitle.show()
        self.banner.say(preview.refusal or "\n".join(preview.notes), "warning" if preview.refusal else "accent")
        self._show_step(form=False, diff=edit.data is not None)
        self._reviewed = preview
        self.ok.setText(self.tr("Save"))
        self.ok.setEnabled(not preview.refusal)
        self.ok.setFocus()

    async def _show_race(self, raced: Raced) -> None:
        """Going back keeps what was typed, and the next review compares it with the newer version."""
        assert self._draft
        ours, theirs = (draft.data if draft.version else None for draft in (self._draft, raced.current))
        notes = self.tr("when you opened it"), self.tr("in the Store now")
        await self._compare(self._draft.address.key, ours, theirs, notes, as_file=self._draft.is_file)
        self._draft, self._reviewed = raced.current, None
        said = self.tr("Not saved: something changed this item after you opened it, as shown. Your text is under Back.")
        self.banner.say(said, "bad")
        self._show_step(form=False, diff=True)
        self.fit_height(480)

    async def _compare(
        self, key: str, before: bytes | None, after: bytes | None, notes: tuple[str, str], *, as_file: bool
    ) -> None:
        versions = Version(before), Version(after)
        path = key if as_file else f"{key}.json"
        old, new = (Given(None, path, version, note) for version, note in zip(versions, notes, strict=True))
        # What the user has just read in the editor is no secret from them.
        reveal = self.shell.state.revealed.value or (self._purpose != "ttl" and self.contents.showing_content)
        self.diff.show_diff(await self.shell.clicks.call(compare, old, new, reveal=reveal, thorough=True))

    def _show_step(self, *, form: bool, diff: bool) -> None:
        self._form.setVisible(form)
        self._load.setVisible(form and self._purpose != "ttl")
        self._back.setVisible(not form)
        self._diff_card.setVisible(diff)
        self.fit_height(560 if diff or (form and self._purpose != "ttl") else 0)

    async def _load_file(self) -> None:
        if chosen := await choose_file(self, self.tr("Load a file")):
            try:
                data = await asyncio.to_thread(Path(chosen).read_bytes)
            except OSError as error:
                raise BadInputError(
                    self.tr("Can't read {0}: {1}; choose another.").format(chosen, error.strerror)
                ) from error
            assert self._draft
            if self._purpose == "add" and not self.key.text():
                is_record = not self.kind.is_file and Path(chosen).suffix.lower() == ".json"
                self.key.setText(Path(chosen).stem if is_record else f"/{Path(chosen).name}")
            key = self.key.text() if self._purpose == "add" else self._address.key
            name = key if self._is_file(self._draft) else f"{key}.json"
            self.contents.hold(await asyncio.to_thread(file_contents, name, data, self._draft.data))
            self.banner.say("")
