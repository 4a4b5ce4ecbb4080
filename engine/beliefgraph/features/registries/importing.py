"""Importing a registry file: the first time, or again after it was edited."""

from collections import Counter
from dataclasses import replace
from typing import Any

from beliefgraph.base.errors import Conflict
from beliefgraph.base.inputs import Term
from beliefgraph.base.vocabulary import Quality, Role
from beliefgraph.features.registries import merging, nogoods
from beliefgraph.features.registries.editing import Edit, Editor, Held
from beliefgraph.features.registries.entries import Entry, NogoodEntry, from_json
from beliefgraph.features.registries.records import (
    EntryChange,
    EntryStatus,
    Nogood,
    Origin,
    Registry,
    RegistryEntry,
)
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.draft import Draft

# A file that lacks more entries than this, and most of its registry, is taken for an excerpt.
EXCERPT_GAP = 10


class ImportRegistry(Command):
    ROLE = Role.OWNER
    DEED = "import a registry"
    ANY_SIZE = True

    origin: Origin
    # The source of premises that name none.
    file_name: Term
    entries: tuple[Entry, ...]
    nogoods: tuple[NogoodEntry, ...]
    repos: dict[str, str]
    meta: dict[str, Any]
    quality: Quality | None = None
    overwrite: bool = False

    def apply(self, draft: Draft) -> Result:
        return _Import(draft, self).run()


class _Import:
    def __init__(self, draft: Draft, file: ImportRegistry) -> None:
        self.draft, self.file = draft, file
        self.names = {entry.name for entry in file.entries}
        self.stored_nogoods = nogoods.in_layer(draft, Nogood)
        affected = (name for each in file.nogoods for name in each.affects)
        members = (name for each in self.stored_nogoods for name in each.members)
        self.editor = Editor(draft, {*self.names, *affected, *members}, file.quality, file.file_name)
        self.registries = {registry.key: registry for registry in nogoods.in_layer(draft, Registry)}

    def run(self) -> Result:
        file = self.file
        known, filed = self._recognise()
        self._refuse_strangers(known)
        # Markdown shows less than the network.json beside it, and what it can't show stays.
        is_lossy = (
            known is not None and known.origin is Origin.NETWORK_JSON and file.origin is not known.origin
        )
        if known and is_lossy:
            header = nogoods.set_header(self.draft, known, known.origin, file.repos, from_json(known.meta))
        else:
            header = nogoods.set_header(self.draft, known, file.origin, file.repos, file.meta)

        missing = [entry.name for entry in filed if entry.name not in self.names]
        if len(missing) > max(EXCERPT_GAP, len(filed) / 2) and not file.overwrite:
            missing = []
        self.editor.load(missing)
        edits = [self._edit(entry, header.key) for entry in file.entries]
        edits += [self._removal(name, header.key) for name in missing]
        changed = self.editor.apply([edit for edit in edits if edit])
        self._import_nogoods(header, is_lossy)
        return Result(tuple(claim.id for claim in changed), header.id)

    def _recognise(self) -> tuple[Registry | None, list[RegistryEntry]]:
        """The registry that the file is a version of, by what they share, and the entries that it had."""
        file = self.file
        if not file.entries:
            return self._recognise_by_nogoods(), []
        shared = Counter(
            held.filed.registry
            for name in self.names
            if (held := self.editor.held.get(name)) and held.filed and held.filed.registry in self.registries
        )
        for key, count in shared.most_common(1):
            entries = self.draft.find(RegistryEntry, "registry", [key or ""])
            filed = [entry for entry in entries if entry.filed and entry.change is not EntryChange.REMOVED]
            if 2 * count >= min(len(filed), len(file.entries)):
                return self.registries[key or ""], sorted(filed, key=lambda entry: entry.position)
        return None, []

    def _recognise_by_nogoods(self) -> Registry | None:
        alike = [registry for registry in self.registries.values() if registry.origin is self.file.origin]
        if not self.file.nogoods:
            # It says too little to be told from any other, so it can only be one that is as empty.
            used = {nogood.registry for nogood in self.stored_nogoods}
            entries = self.draft.find(RegistryEntry, "registry", [registry.key for registry in alike])
            used |= {entry.registry for entry in entries}
            return next((r for r in alike if r.key not in used and r.repos == self.file.repos), None)
        matches = [self._match(said, None) for said in self.file.nogoods]
        shared = Counter(nogood.registry for nogood in matches if nogood)
        if any(shared[registry.key] for registry in alike):
            return max(alike, key=lambda registry: shared[registry.key])
        # All that it said may have been here already, which leaves its header with no nogoods of its own.
        used = {nogood.registry for nogood in self.stored_nogoods}
        is_bare = self.file.origin is Origin.NOGOODS_MD
        return next((registry for registry in alike if is_bare and registry.key not in used), None)

    def _refuse_strangers(self, known: Registry | None) -> None:
        """An id that something unrelated has taken is a clash and not an edit."""
        taken = [
            (entry, held)
            for entry in self.file.entries
            if (held := self.editor.held.get(entry.name)) and not held.is_vacant and not held.claim.erased
        ]
        same = sum(held.claim.text == entry.text for entry, held in taken)
        if self.file.overwrite or 2 * same >= len(self.file.entries):
            return
        strangers = [
            entry.name
            for entry, held in taken
            if held.claim.text != entry.text
            and (held.filed.registry != (known and known.key) if held.filed else held.entry is None)
        ]
        if strangers:
            raise Conflict(
                f"{len(strangers):,} of the file's ids, such as {strangers[0]!r}, belong to claims with "
                "another text that didn't come from this registry. Import it into a namespace of its own, "
                "or use overwrite to replace those claims. Nothing was stored."
            )

    def _edit(self, theirs: Entry, key: str) -> Edit | None:
        editor, held = self.editor, self.editor.held.get(theirs.name)
        if held and (held.claim.erased or (held.filed and held.filed.erased)):
            return None
        if held is None or (held.is_vacant and held.entry is None):
            return Edit(None, theirs, theirs.retracted, filed=theirs, registry=key)
        if held.filed is None:
            return self._first_edit(theirs, held, key)
        last, registry = editor.said(held.filed), self.registries.get(held.filed.registry or "")
        if self.file.origin is Origin.NETWORK_JSON:
            theirs = merging.keeping_default_type(theirs, last)
        else:
            theirs = merging.keeping_layout(theirs, last)
            if registry and registry.origin is Origin.NETWORK_JSON and not held.is_vacant:
                theirs = merging.seen_through_markdown(theirs, last)
        theirs = merging.without_side_effects(theirs, last)
        if self.file.overwrite:
            ours = base = editor.standing(theirs.name)
        else:
            ours, base = editor.said(held.entry) if held.entry else editor.standing(theirs.name), last
        after = merging.merged(ours, base, theirs)
        return Edit(ours, after, merging.changes_status(base, theirs), filed=theirs, registry=key)

    def _first_edit(self, theirs: Entry, held: Held, key: str) -> Edit:
        """For a claim that was here before any file had it. The file is most likely an export."""
        ours = self.editor.standing(theirs.name)
        after = theirs
        if self.file.origin is not Origin.NETWORK_JSON:
            after = merging.seen_through_markdown(merging.keeping_layout(theirs, ours), ours)
        filed = replace(theirs, text=after.text)
        if theirs.status is not EntryStatus.IN and not held.claim.holds:
            # An export can only show a claim that is contested, or has no support, as a retracted one.
            after = replace(after, premise=ours.premise and after.premise)
            return Edit(ours, after, False, filed=filed, registry=key)
        return Edit(ours, after, merging.changes_status(ours, after), filed=filed, registry=key)

    def _removal(self, name: str, key: str) -> Edit | None:
        held = self.editor.held.get(name)
        if held is None or held.entry is None or held.filed is None or held.filed.erased:
            return None
        ours, base = self.editor.said(held.entry), self.editor.said(held.filed)
        after, filed = (replace(each, premise=False, justifications=()) for each in (ours, base))
        return Edit(ours, after, False, removes=True, filed=filed, registry=key)

    def _match(self, said: NogoodEntry, key: str | None) -> Nogood | None:
        """Every nogoods.md starts at nogood-001, so an id alone is the same nogood only in one registry."""
        named = [nogood for nogood in self.stored_nogoods if nogood.name == said.name]
        own = (nogood for nogood in named if key is not None and nogood.registry == key)
        alike = (
            nogood
            for nogood in named
            if (nogood.affects and set(nogood.affects) == set(said.affects))
            or (nogood.description and nogood.description == said.description)
        )
        return next(own, None) or next(alike, None)

    def _import_nogoods(self, header: Registry, is_lossy: bool) -> None:
        draft, editor, origin = self.draft, self.editor, self.file.origin
        gone = {n.id: n for n in self.stored_nogoods if n.registry == header.key and not is_lossy}
        was = {frozenset(nogood.members) for nogood in gone.values()}
        for said in self.file.nogoods:
            old = self._match(said, header.key)
            if old:
                gone.pop(old.id, None)
                hides_detail = old.origin is Origin.NETWORK_JSON and origin is not old.origin
                if old.erased or hides_detail or NogoodEntry.of(old) == said:
                    continue
                gone[old.id] = old
            nogoods.add_nogood(draft, editor, said, origin, header.key)
        now = {frozenset(said.members) for said in self.file.nogoods}
        for nogood in gone.values():
            draft.update(nogood, current=False)
            if nogood.members and frozenset(nogood.members) not in now:
                nogoods.drop_conflict(draft, editor, nogood.members)
        for said in self.file.nogoods:
            # One that the file had before and that isn't in force was withdrawn here, and stays so.
            if said.members and (self.file.overwrite or frozenset(said.members) not in was):
                nogoods.add_conflict(draft, editor, said)
