"""Reads, stores and reports each kind of thing that `import` takes whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beliefgraph.base.dates import Dates
from beliefgraph.base.decoding import read_text, well_formed
from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.phrases import counted, some_of
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli import options
from beliefgraph.cli.importing import claim_import
from beliefgraph.cli.importing.claim_files import read_claims
from beliefgraph.cli.importing.kinds import Kind
from beliefgraph.cli.importing.memories import storing
from beliefgraph.cli.importing.memories.mcp_server import read_mcp_memory
from beliefgraph.cli.importing.memories.mem0 import read_mem0
from beliefgraph.cli.importing.memories.memory import Memory
from beliefgraph.cli.lookup import names_layer
from beliefgraph.cli.registries.report import report_lines, result_of
from beliefgraph.features.registries.files import parse_registry

# The result for --json, and the lines for people.
Report = tuple[dict[str, Any], list[str]]
_SOURCES = {Kind.MEM0: "mem0", Kind.MCP_MEMORY: "mcp-memory", Kind.GRAPHITI: "graphiti"}


@dataclass(kw_only=True)
class Import:
    name: str
    scope: claim_import.Scope
    quality: Quality | None
    source: str | None
    group: str | None
    dates: Dates
    overwrite: bool
    dry_run: bool
    data_dir: Path | None
    warnings: list[str] = field(default_factory=list)

    def run(self, kind: Kind) -> Report:
        if kind is Kind.REGISTRY:
            result, lines = self._registry()
        else:
            result, lines = self._claims() if kind is Kind.CLAIMS else self._memories(kind)
        return result | {"warnings": self.warnings}, [*lines, *self.warnings]

    def _text(self) -> str:
        return read_text(self.name, self.warnings.append)

    def _source(self, default: str) -> str:
        return well_formed(default if self.source is None else self.source)

    def _registry(self) -> Report:
        content = self._text()
        # A damaged file is refused before a server is started for it.
        parse_registry(content, self.name, self.dates.order)
        with options.connect(self.data_dir) as server:
            reply = server.call(
                "import_registry",
                scope=self.scope,
                content=content,
                fileName=well_formed(Path(self.name).name),
                quality=self.quality,
                overwrite=self.overwrite,
                dates=self.dates.order,
                options={"dryRun": self.dry_run},
            )
        result = result_of(reply["importRegistry"], str(self.scope["namespace"]), self.dry_run)
        return result, list(report_lines(result, self.name))

    def _claims(self) -> Report:
        claims = read_claims(
            self._text(),
            self.name,
            source=self._source(Path(self.name).name),
            quality=self.quality or Quality.EXTERNAL_DOCUMENT,
            dates=self.dates,
            warn=self.warnings.append,
        )
        claim_import.check((f"{self.name}, claim {at:,}", claim) for at, claim in enumerate(claims, 1))
        parts = [(self.scope, part) for part in claim_import.batches(claims)]
        if self.dry_run and len(parts) > 1:
            raise BadInput(
                f"{self.name} is well formed, but its {len(claims):,} claims take {len(parts)} commits, and "
                "a dry run computes only one. Try a part of it, or import it into a namespace of its own."
            )
        try:
            with options.connect(self.data_dir) as server:
                done = claim_import.store(server, self.scope, parts, self.dry_run)
        except NotFound as error:
            raise self._without_text(claims, error) from None
        lines = [f"Read {counted(len(claims), 'claim')} from {self.name}.", self._outcome(done)]
        return self._result("claims", len(claims), done), lines

    def _without_text(self, claims: claim_import.Claims, error: NotFound) -> Exception:
        """A row with an id and no text adds to a stored claim, which is rarely what was meant."""
        defined = {claim.get("id") for claim in claims if "text" in claim}
        ids = (claim["id"] for claim in claims if "text" not in claim and claim["id"] not in defined)
        unknown = next((id for id in ids if repr(id) in str(error)), None)
        if unknown is None:
            return error
        lack = f"gives no text for {unknown!r}" if defined else "has no text column"
        fix = "Fill it in." if defined else "Name the column of the claims' words `text`."
        cause = f"{self.name} {lack}, and no claim {unknown!r} is stored that its row could add to."
        return BadInput(" ".join([cause, fix, *self.warnings]))

    def _read_memories(self, kind: Kind) -> Iterator[Memory]:
        if kind is Kind.GRAPHITI:
            from beliefgraph.cli.importing.memories.graphiti import connection_to, read_graphiti

            connection = connection_to(self.name)
            # The address may hold a password.
            self.name = connection.uri
            return read_graphiti(connection, self.group)
        if kind is Kind.MCP_MEMORY:
            return read_mcp_memory(self._text(), self.name)
        warn = self.warnings.append
        return read_mem0(self._text(), self.name, self.dates, warn, names_layer=names_layer(self.scope))

    def _memories(self, kind: Kind) -> Report:
        layers = storing.by_layer(self._read_memories(kind), self.scope)
        source, quality = self._source(_SOURCES[kind]), self.quality or Quality.EXTERNAL_DOCUMENT
        with options.connect(self.data_dir) as server:
            done = storing.store(
                server, self.scope, layers, source, quality, overwrite=self.overwrite, dry_run=self.dry_run
            )
        if done["missing"] and not self.overwrite:
            self.warnings.append(
                f"It lacks {counted(done['missing'], 'claim')} that an earlier import from {source} stored. "
                "If they were deleted there, --overwrite ends them here."
            )
        ended = f", of which {done['ended']:,} had ended" if done["ended"] else ""
        count = sum(map(len, layers.values()))
        lines = [
            f"Read {counted(count, 'claim')} from {self.name}, {kind}{ended}.",
            f"Layers: {some_of([f'[{layer}]' for layer in layers]) if layers else 'none'}.",
            self._outcome(done),
        ]
        places = [layer._asdict() | {"claims": len(memories)} for layer, memories in layers.items()]
        return self._result(_SOURCES[kind], count, done) | {"layers": places}, lines

    def _result(self, format: str, count: int, done: dict[str, Any]) -> dict[str, Any]:
        namespace = self.scope["namespace"]
        return {"format": format, "namespace": namespace, "claims": count, "dryRun": self.dry_run} | done

    def _outcome(self, done: dict[str, Any]) -> str:
        namespace, changes = self.scope["namespace"], counted(done["changes"], "claim")
        if not done["changed"]:
            return f"Nothing changed: {namespace} stays at commit {done['seq']}."
        if self.dry_run:
            return f"Dry run: nothing was stored in {namespace}. {changes} would be new or change truth."
        return f"Stored in {namespace}, now at commit {done['seq']}: {changes} new or with another truth."
