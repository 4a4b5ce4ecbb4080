"""Keeping a registry in the namespace itself, an entry at a time."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, Conflict, NotFound
from beliefgraph.base.inputs import Input, Masked, Name, Note, Term, Text
from beliefgraph.base.vocabulary import SETTLING, Quality, Role
from beliefgraph.features.registries import nogoods
from beliefgraph.features.registries.editing import Edit, Editor
from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.records import EntryStatus, Nogood, Origin, Registry
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.claim_inputs import Ids
from beliefgraph.kernel.draft import SUPPORT, Draft
from beliefgraph.truth.records import Claim, Evidence, Record, Warrant

# The source of premises that name none.
SOURCE = "ledger"
Short = Annotated[str, Field(max_length=limits.SOURCE), Masked]


class EntryEdit(Input):
    """None leaves a field as it is, and an empty string clears it."""

    name: Name
    text: Text | None = None
    type: Annotated[str, Field(pattern=r"^\w*$", max_length=64)] | None = None
    status: EntryStatus | None = None
    source: Short | None = None
    source_hash: Short | None = None
    date: Short | None = None
    stale_reason: Note | None = None
    superseded_by: Short | None = None
    hand_over: bool = False
    assumes: Ids = ()
    depends_on: Ids = ()
    drop_assumes: Ids = ()
    drop_depends_on: Ids = ()

    def applied_to(self, old: Entry) -> Entry:
        given = ("text", "type", "source", "source_hash", "date")
        changes: dict[str, Any] = {n: getattr(self, n) for n in given if getattr(self, n) is not None}
        if self.source not in (None, old.source) and self.source_hash is None:
            changes["source_hash"] = ""
        status = self.status or old.status
        remarks = {"stale_reason": self.stale_reason, "superseded_by": self.superseded_by}
        if self.status is EntryStatus.IN:
            remarks = {key: value or "" for key, value in (remarks | {"retract_reason": None}).items()}
        metadata = {**old.metadata, **{key: value for key, value in remarks.items() if value is not None}}
        metadata = {key: value for key, value in metadata.items() if value or key not in remarks}
        retracted = old.retracted if self.status is None else status is not EntryStatus.IN
        successor = f"Superseded by {self.superseded_by}" if self.superseded_by else ""
        reason = (self.stale_reason or old.reason or successor) if retracted else ""
        changes |= {"status": status, "retracted": retracted, "reason": reason, "metadata": metadata}
        changes["assumes"] = self._listed(old.assumes, self.assumes, self.drop_assumes)
        if self.depends_on or self.drop_depends_on:
            changes |= self._dependencies(old)
        return replace(old, **changes)

    def _dependencies(self, old: Entry) -> dict[str, Any]:
        """A dependency is needed whichever justification is used, so it joins each."""
        had = [each for each in old.justifications if each.names] or [Justification()]
        self._listed(tuple(name for each in had for name in each.requires), (), self.drop_depends_on)
        dropped = set(self.drop_depends_on)
        edited = [
            replace(
                d, requires=tuple(n for n in dict.fromkeys(d.requires + self.depends_on) if n not in dropped)
            )
            for d in had
        ]
        premise = not all(each.names for each in edited) or (old.premise and not self.depends_on)
        return {"justifications": tuple(each for each in edited if each.names), "premise": premise}

    def _listed(
        self, old: tuple[str, ...], added: tuple[str, ...], dropped: tuple[str, ...]
    ) -> tuple[str, ...]:
        for name in set(dropped) - set(old):
            raise BadInput(
                f"{self.name!r} doesn't list {name!r}, so it can't be dropped. Check the spelling."
            )
        return tuple(name for name in dict.fromkeys(old + added) if name not in dropped)


class _EntryCommand(Command):
    ROLE = Role.AGENT

    entries: Annotated[tuple[EntryEdit, ...], Field(max_length=limits.BATCH_CLAIMS)]
    quality: Quality | None = None

    def editor(self, draft: Draft) -> Editor:
        names = {entry.name for entry in self.entries}
        if len(names) < len(self.entries):
            raise BadInput("A name is given more than once. Give each entry once.")
        return Editor(draft, names, self.quality, SOURCE)

    def finish(self, draft: Draft, editor: Editor, edits: list[Edit]) -> Result:
        editor.apply(edits)
        successors = {entry.name: entry.superseded_by or "" for entry in self.entries if entry.hand_over}
        editor.load(successors.values())
        for name, successor in successors.items():
            old, new = editor.claim(name), editor.claim(successor)
            if old is None or new is None or successor in successors:
                raise BadInput(f"To hand {name!r} over, give in supersededBy a claim that exists and stays.")
            if new.sensitivity.rank > old.sensitivity.rank or not old.layer.sees(new.layer):
                raise BadInput(f"{successor!r} is more sensitive than {name!r}, or in a narrower layer.")
        editor.hand_over(successors)
        _require_own(draft)
        return Result(tuple(claim.id for entry in self.entries if (claim := editor.claim(entry.name))))


class AddEntries(_EntryCommand):
    DEED = "add entries"

    def apply(self, draft: Draft) -> Result:
        editor, edits = self.editor(draft), []
        for entry in self.entries:
            held = editor.held.get(entry.name)
            if held and not held.is_vacant:
                raise Conflict(f"The claim {entry.name!r} already exists. Update it, or choose another id.")
            if entry.text is None:
                raise BadInput(f"The new claim {entry.name!r} has no text. Give one.")
            blank = Entry(entry.name, entry.text, premise=True, date=draft.now.date().isoformat())
            edits.append(Edit(None, entry.applied_to(blank), sets_status=True))
        return self.finish(draft, editor, edits)


class UpdateEntries(_EntryCommand):
    DEED = "update entries"
    ANY_SIZE = True

    def apply(self, draft: Draft) -> Result:
        editor, edits = self.editor(draft), []
        for entry in self.entries:
            claim = _existing(editor, entry.name)
            if claim.provisional and self.quality in SETTLING and entry.text is None:
                raise Conflict(
                    f"An AGENT wrote the claim {entry.name!r}, so its first settling support must give the "
                    "text that it vouches for. Add the text."
                )
            before = editor.standing(entry.name)
            edits.append(Edit(before, entry.applied_to(before), sets_status=entry.status is not None))
        return self.finish(draft, editor, edits)


class SourceCheck(Input):
    name: Name
    # Why its source no longer vouches for it. None says that it does again.
    stale_because: Text | None = None


class RecordSourceChecks(Command):
    ROLE = Role.HARNESS
    DEED = "mark evidence as stale or fresh"
    ANY_SIZE = True

    checks: Annotated[tuple[SourceCheck, ...], Field(max_length=limits.CASCADE)]

    def apply(self, draft: Draft) -> Result:
        editor = Editor(draft, {check.name for check in self.checks}, None, SOURCE)
        claims = [_existing(editor, check.name) for check in self.checks]
        for check in self.checks:
            editor.outdate(check.name, check.stale_because)
        return Result(tuple(claim.id for claim in claims))


class AddNogood(Command):
    ROLE = Role.AGENT
    DEED = "add a nogood"

    description: Text
    affects: Ids = ()
    resolution: Note | None = None
    discovered_by: Note | None = None

    def apply(self, draft: Draft) -> Result:
        stored = filter(draft.sees, draft.find(Nogood, "origin", list(Origin)))
        numbers = (re.fullmatch(r"nogood-(\d{1,9})", nogood.name) for nogood in stored)
        number = 1 + max((int(found[1]) for found in numbers if found), default=0)
        said = NogoodEntry(
            f"nogood-{number:03}",
            tuple(dict.fromkeys(self.affects)),
            description=self.description,
            discovered=draft.now.date().isoformat(),
            discovered_by=self.discovered_by or "",
            resolution=self.resolution or "",
        )
        editor = Editor(draft, self.affects, None, SOURCE)
        return Result(record=nogoods.add_nogood(draft, editor, said, Origin.LEDGER, None).id)


class Repo(Input):
    name: Annotated[str, Field(pattern=r"^[\w-]+$", max_length=limits.NAME)]
    path: Term


class AddRepos(Command):
    ROLE = Role.OWNER
    DEED = "name a repository"

    repos: Annotated[tuple[Repo, ...], Field(max_length=limits.PAGE)]
    # Start the registry, and fail if there is one.
    start: bool = False
    replace: bool = False

    def apply(self, draft: Draft) -> Result:
        registries = nogoods.in_layer(draft, Registry)
        if self.start and registries:
            raise Conflict("This namespace already has a registry. Add to it, or choose another namespace.")
        taken = set() if self.replace else {name for registry in registries for name in registry.repo_names}
        for repo in self.repos:
            if repo.name in taken:
                raise Conflict(f"There is already a repo {repo.name!r}. Replace it, or choose another name.")
            taken.add(repo.name)
        own = next((registry for registry in registries if registry.origin is Origin.LEDGER), None)
        repos = (own.repos if own else {}) | {repo.name: repo.path for repo in self.repos}
        return Result(record=nogoods.set_header(draft, own, Origin.LEDGER, repos, {}).id)


def _existing(editor: Editor, name: str) -> Claim:
    held = editor.held.get(name)
    if held is None or held.is_vacant:
        raise NotFound(f"There is no claim {name!r} in this scope. Check the id and the scope.")
    if held.claim.erased:
        raise Conflict(f"The claim {name!r} was erased and takes nothing more. Use a new id.")
    if held.claim.name not in (None, name):
        raise BadInput(f"The entry of the claim {name!r} is called {held.claim.name!r}. Use that name.")
    return held.claim


def _require_own(draft: Draft) -> None:
    """Below OWNER, a key may change only what is entirely its own, and may lift no retraction."""
    if draft.key.has(Role.OWNER):
        return
    touched = [*draft.originals.values(), *draft.all(draft.stirred, Claim)]
    touched += draft.all([r.claim for r in draft.created.values() if hasattr(r, "claim")], Claim)
    claims = [record for record in touched if isinstance(record, Claim)]
    support = draft.pointing_at({claim.id for claim in claims}, SUPPORT, Record)
    touched += [
        record for record in support if isinstance(record, Evidence | Warrant) and not record.withdrawn
    ]
    if any(record.actor != draft.key.id for record in touched):
        draft.key.require(Role.OWNER, "change an entry that others wrote, have spoken on or rest on")
    # A return to earlier words lifts only the retraction that their replacement made.
    retracted = [
        c for c in claims if c.retraction and not (c.replaced_by and c.retraction is draft.key.record_class)
    ]
    if any(not draft.reachable(was.id, Claim).retraction for was in retracted):
        draft.key.require(Role.OWNER, "reinstate a claim")
