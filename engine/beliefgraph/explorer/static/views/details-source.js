// A source's page: what it said, how far it is trusted, and which actions it reached.

import { h } from "../dom.js";
import { paged } from "../pages.js";
import { actionRow, beliefRow, listed, section } from "../parts.js";
import { href } from "../route.js";
import { ACTION, BELIEF, HERE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { supposeHref } from "./supposing.js";
import { TRUST, trustLine } from "./trust.js";

const ONE = `query(${PLACE}, $name: String!) { source(${HERE}, name: $name) { trusts { ${TRUST} } } }`;
const BELIEFS = `query(${PLACE}, ${PAGING}, $name: String!) {
  page: beliefs(${HERE}, ${PAGED}, filter: { source: $name }, newestFirst: true) { ${PAGE} nodes { ${BELIEF} } }
}`;
const EXPOSURE = `query($scope: Scope!, $layers: [LayerChoice!], ${PAGING}, $name: String!) {
  page: exposure(scope: $scope, layers: $layers, ${PAGED}, source: $name) { ${PAGE} nodes { action { ${ACTION} } } }
}`;

export async function source(place, { source: { name, quarantined } }) {
  const [{ source }, beliefs, exposure] = await Promise.all([
    place.ask(ONE, { name }),
    paged(place, BELIEFS, { name }),
    !place.past && paged(place, EXPOSURE, { name }),
  ]);
  const release = href("what-if", { name, do: "release", at: null });
  return {
    title: name,
    controls: h(
      "a.button",
      { href: quarantined ? release : supposeHref({ withoutSources: [name] }) },
      quarantined ? "What if it is released?" : "What if it is wrong?",
    ),
    main: listed("Beliefs that it gave evidence on", beliefs, beliefRow),
    aside: [
      section(
        "Trust",
        null,
        source?.trusts.length
          ? h("div.trusts.text", source.trusts.map(trustLine))
          : h("p.note", "None is set or learned, so its evidence counts by its quality alone."),
      ),
      exposure && listed("Actions that it reached", exposure, ({ action }) => actionRow(action)),
    ],
  };
}
