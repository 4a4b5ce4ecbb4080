"""Registries in the schema."""

from collections.abc import Sequence
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.beliefs import Belief
from beliefgraph.api.deltas import Delta
from beliefgraph.api.fields import Row, about, described, resolver
from beliefgraph.features.registries import import_report
from beliefgraph.features.registries.entries import NogoodEntry
from beliefgraph.features.registries.files import Quirk
from beliefgraph.features.registries.records import EntryChange, EntryStatus, Origin
from beliefgraph.features.registries.view import Listed, RegistryView


def _said(name: str, description: str) -> Any:
    def value(root: "RegistryEntry") -> str | None:
        return getattr(root.record.said, name) or None

    return strawberry.field(value, description=description)


@strawberry.type(description="One way to derive an entry, by the names of other entries.")
class Justification:
    requires: list[str] = described("What must be IN.")
    unless: list[str] = described("What must not be IN.")
    label: str | None = described("The rule or argument, in words.")


@strawberry.type(description="A claim as a registry lists it.")
class RegistryEntry(Row):
    record: strawberry.Private[Listed]

    type: str | None = _said("type", "Its type, as the registry spells it.")
    source: str | None = _said("source", "Where it comes from: usually a path, or `repo/path`.")
    source_url: str | None = _said("source_url", "The source's address.")
    source_hash: str | None = _said("source_hash", "The SHA-256 of the source file, or its first digits.")
    date: str | None = _said("date", "Its date, as it was written.")
    reason: str | None = _said("reason", "Why it was retracted.")

    @resolver("What the registry calls it. It is the id of the first claim that had it.")
    def name(self) -> str:
        return self.record.said.name

    @resolver("What is claimed.")
    def text(self) -> str:
        return self.record.said.text

    @resolver("IN exactly when its belief holds.")
    def status(self) -> EntryStatus:
        return self.record.said.status

    @resolver("Free labels for what it takes for granted.")
    def assumes(self) -> list[str]:
        return list(self.record.said.assumes)

    @resolver("Its derivations in force. Any one is enough.")
    def justifications(self) -> list[Justification]:
        return [
            Justification(requires=list(each.requires), unless=list(each.unless), label=each.label or None)
            for each in self.record.said.justifications
        ]

    @resolver("Its other fields, such as `stale_reason` and `superseded_by`.")
    def metadata(self) -> JSON:
        return JSON(self.record.said.metadata)

    @resolver("The claim that has the name now.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda listed: [listed.claim])[0]


@strawberry.type(description="A note on something that went wrong, or a recorded conflict.")
class Nogood:
    name: str = described("What the registry calls it.")
    description: str | None = described("What went wrong.")
    affects: list[str] = described("The names of the claims that it is about, known or not.")
    is_conflict: bool = described("Its claims can't all hold. Otherwise it changes no standing.")
    discovered: str | None = described("When it was found, as it was written.")
    discovered_by: str | None = described("Who or what found it.")
    resolution: str | None = described("What was done about it.")

    @classmethod
    def of(cls, nogood: NogoodEntry) -> "Nogood":
        return cls(
            name=nogood.name,
            description=nogood.description or None,
            affects=list(nogood.affects),
            is_conflict=bool(nogood.members),
            discovered=nogood.discovered or None,
            discovered_by=nogood.discovered_by or None,
            resolution=nogood.resolution or None,
        )


@strawberry.type(description="A folder that sources may begin with. The server never opens it.")
class Repo:
    name: str = described("What sources call it.")
    path: str = described("Where it is, on a client's machine.")


@strawberry.type(description="A scope as a registry, whether or not it was imported from one.")
class Registry:
    view: strawberry.Private[RegistryView]

    @resolver("The commit that it shows.")
    def seq(self) -> int:
        return self.view.reader.snapshot.number

    @resolver("Its entries, oldest first, up to 100,000. Placeholders and replaced claims have none.")
    def entries(
        self, names: Annotated[list[str] | None, about("Only those with these names.")] = None
    ) -> list[RegistryEntry]:
        view = self.view
        return RegistryEntry.wrap(view.reader, view.entries if names is None else view.named(names))

    @resolver("Its notes and recorded conflicts.")
    def nogoods(self) -> list[Nogood]:
        return [Nogood.of(nogood) for nogood in self.view.nogoods]

    @resolver("Its repos.")
    def repos(self) -> list[Repo]:
        return [Repo(name=name, path=path) for name, path in self.view.repos.items()]


@strawberry.type(description="Something odd in a file that didn't stop its import.")
class RegistryQuirk:
    kind: str = described("What sort of oddity it is, such as `unknown id`.")
    place: str = described("Its line or JSON path.")
    message: str = described("What is odd, and how it was taken.")
    name: str | None = described("The entry that it is in.")


@strawberry.type(description="An entry whose stored label is not the computed one.")
class LabelDifference(Row):
    record: strawberry.Private[import_report.Difference]

    name: str = described("The entry's name.")
    stored: EntryStatus = described("The file's label.")
    cause: str = described("Why the claim's standing is another.")

    @resolver("The claim, as it stands after the import.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda difference: [difference.claim])[0]


@strawberry.type(description="What an import did or, with dryRun, would do.")
class RegistryImport:
    report: strawberry.Private[import_report.ImportReport]
    found_quirks: strawberry.Private[Sequence[Quirk]]

    delta: Delta = described("The commit. Its beliefs are those of the entries that changed.")
    format: Origin = described("The kind of file, judged by its content.")
    entries: int = described("How many entries the file has.")
    conflicts: int = described("How many of its nogoods are conflicts.")
    notes: int = described("How many of its nogoods are notes.")

    @resolver("How many of the file's entries hold.")
    def holding(self) -> int:
        return self.report.holding

    @resolver("The names of the entries that changed in one way.")
    def changed(self, how: Annotated[EntryChange, about("Which way.")]) -> list[str]:
        return [entry.name for entry in self.report.changes if entry.change is how]

    @resolver("The names that justifications give and no entry has. Each is a claim without support.")
    def placeholders(self) -> list[str]:
        return self.report.placeholders

    @resolver("What is odd in the file.")
    def quirks(self) -> list[RegistryQuirk]:
        return [
            RegistryQuirk(kind=quirk.kind.value, place=quirk.place, message=quirk.message, name=quirk.id)
            for quirk in self.found_quirks
        ]

    @resolver("Each entry whose stored label differs from the computed one.")
    def differences(self) -> list[LabelDifference]:
        return LabelDifference.wrap(self.delta.written.reader, self.report.differences)

    @resolver("How the file was related to earlier imports, where that isn't plain.")
    def notices(self) -> list[str]:
        return self.report.notices
