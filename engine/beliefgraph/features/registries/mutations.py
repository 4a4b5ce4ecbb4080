"""Importing registries, and keeping one in the namespace."""

from typing import Annotated

import strawberry

from beliefgraph.api.deltas import Delta
from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import How, Where, many, optional, scope_of, write
from beliefgraph.base.dates import DateOrder
from beliefgraph.base.decoding import tidied
from beliefgraph.base.masking import mask
from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.registries import records as registries
from beliefgraph.features.registries.entries import NogoodEntry
from beliefgraph.features.registries.files import parse_registry
from beliefgraph.features.registries.files.converting import import_command
from beliefgraph.features.registries.import_report import ImportReport
from beliefgraph.features.registries.importing import ImportRegistry
from beliefgraph.features.registries.ledger import (
    AddEntries,
    AddNogood,
    AddRepos,
    RecordSourceChecks,
    UpdateEntries,
)
from beliefgraph.features.registries.schema import Nogood, RegistryImport

SupportQuality = Annotated[
    Quality | None,
    about("The quality of the entries' support. Without it, new support is weak and the rest stays."),
]


@strawberry.input(description="An entry, or changes to one. An empty string clears a field.")
class EntryInput:
    name: str = described("What the registry calls it. A new claim has it as its id.")
    text: str | None = optional("What is claimed. Another text makes a replacement claim.")
    type: str | None = optional("One word, such as AXIOM. Another type makes a replacement claim.")
    status: registries.EntryStatus | None = optional("OUT and STALE retract it, and IN reinstates it.")
    source: str | None = optional("Where it comes from.")
    source_hash: str | None = optional("The SHA-256 of the source file. A new one makes its evidence fresh.")
    date: str | None = optional("Its date, as YYYY-MM-DD. A new entry's defaults to today, in UTC.")
    stale_reason: str | None = optional("Why it is STALE or OUT.")
    superseded_by: str | None = optional("The name of the entry to use in its place. It is a remark.")
    hand_over: bool = described("Move its dependants and conflicts to supersededBy.", default=False)
    assumes: list[str] = many("Labels to add.")
    depends_on: list[str] = many("Names that it also requires. An unknown one becomes a placeholder.")
    drop_assumes: list[str] = many("Labels to remove.")
    drop_depends_on: list[str] = many("Names that it no longer requires. With none left, it is a premise.")


@strawberry.input(description="What a client found when it checked an entry's source.")
class SourceCheckInput:
    name: str = described("The entry's name.")
    stale_because: str | None = optional("Why the source no longer vouches for it. Null if it does.")


@strawberry.input(description="A folder that sources may begin with.")
class RepoInput:
    name: str = described("Letters, digits, `_` and `-`.")
    path: str = described("Where it is, on a client's machine.")


Entries = Annotated[list[EntryInput], about("Up to 10,000.")]


@strawberry.type
class RegistryMutations:
    @resolver("Stores a network.json, beliefs.md or nogoods.md, or applies the edits made to it. OWNER.")
    def import_registry(
        self,
        info: Info,
        scope: Where,
        content: Annotated[str, about("The file's text.")],
        file_name: Annotated[str, about("For messages, and as the source of premises that name none.")],
        quality: SupportQuality = None,
        overwrite: Annotated[bool, about("Let the file win, also over what was changed here.")] = False,
        dates: Annotated[DateOrder | None, about("For a file whose dates leave that open.")] = None,
        options: How = None,
    ) -> RegistryImport:
        # Before the parsing, which is the costly part.
        key, place = info.context.key, scope_of(scope)
        key.require_write(place.namespace, place.layer)
        key.require(ImportRegistry.ROLE, ImportRegistry.DEED)
        file = parse_registry(mask(tidied(content)), file_name, dates)
        command = import_command(file, file_name, quality, overwrite)
        receipt = write(info, scope, command, options)
        delta, conflicts = Delta.of(info, receipt), sum(bool(nogood.members) for nogood in file.nogoods)
        return RegistryImport(
            report=ImportReport(delta.written.reader, receipt, command),
            found_quirks=file.quirks,
            delta=delta,
            format=command.origin,
            entries=len(file.entries),
            conflicts=conflicts,
            notes=len(file.nogoods) - conflicts,
        )

    @resolver("Adds named entries. A name that is taken is a CONFLICT. AGENT.")
    def add_entries(
        self, info: Info, scope: Where, entries: Entries, quality: SupportQuality = None, options: How = None
    ) -> Delta:
        return Delta.of(info, write(info, scope, AddEntries.parse(entries=entries, quality=quality), options))

    @resolver("Edits entries. OWNER, or the key whose entries they entirely are.")
    def update_entries(
        self, info: Info, scope: Where, entries: Entries, quality: SupportQuality = None, options: How = None
    ) -> Delta:
        command = UpdateEntries.parse(entries=entries, quality=quality)
        return Delta.of(info, write(info, scope, command, options))

    @resolver("Makes the evidence from entries' sources STALE, or fresh again. HARNESS.")
    def record_source_checks(
        self,
        info: Info,
        scope: Where,
        checks: Annotated[list[SourceCheckInput], about("One for each entry.")],
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, scope, RecordSourceChecks.parse(checks=checks), options))

    @resolver("Notes something that went wrong. It changes no standing: recordConflict does. AGENT.")
    def add_nogood(
        self,
        info: Info,
        scope: Where,
        description: Annotated[str, about("What went wrong.")],
        affects: Annotated[list[str] | None, about("The names of the entries that it is about.")] = None,
        resolution: Annotated[str | None, about("What was done about it.")] = None,
        discovered_by: Annotated[str | None, about("Who or what found it.")] = None,
        options: How = None,
    ) -> Nogood:
        command = AddNogood.parse(
            description=description, affects=affects or (), resolution=resolution, discovered_by=discovered_by
        )
        receipt = write(info, scope, command, options)
        (nogood,) = receipt.snapshot.get([receipt.result.record or ""], registries.Nogood).values()
        return Nogood.of(NogoodEntry.of(nogood))

    @resolver("Names the folders that sources may begin with. OWNER.")
    def add_repos(
        self,
        info: Info,
        scope: Where,
        repos: Annotated[list[RepoInput], about("A name that is taken is a CONFLICT.")],
        start: Annotated[bool, about("Start the registry: it is a CONFLICT if there is one.")] = False,
        replace: Annotated[bool, about("Give names that are taken their new paths.")] = False,
        options: How = None,
    ) -> Delta:
        command = AddRepos.parse(repos=repos, start=start, replace=replace)
        return Delta.of(info, write(info, scope, command, options))
