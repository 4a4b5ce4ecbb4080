// A source's page: what it said, how far it is trusted, and which actions it reached.

import { h } from "../dom.js";
import { actionRow, beliefRow, facts, listed, section } from "../parts.js";
import { href } from "../route.js";
import { ACTION, BELIEF, HERE, PLACE } from "../selections.js";
import { percent } from "../words.js";
import { supposeHref } from "./supposing.js";
import { TRUST, trustBar, trustBasis } from "./trust.js";

const ONE = `query(${PLACE}, $name: String!, $now: Boolean!) {
  source(${HERE}, name: $name) { ${TRUST} }
  beliefs(${HERE}, filter: { source: $name }, first: 50, newestFirst: true) { totalCount nodes { ${BELIEF} } }
  exposure(scope: $scope, layers: $layers, source: $name, first: 50) @include(if: $now) {
    totalCount nodes { action { ${ACTION} } }
  }
}`;

export async function source(place, { source: { name, quarantined } }) {
  const { source, beliefs, exposure } = await place.ask(ONE, { name, now: !place.past });
  const trust = source?.trust;
  return {
    title: name,
    controls: h(
      "a.button",
      { href: quarantined ? href("what-if", { name, at: null }) : supposeHref({ withoutSources: [name] }) },
      quarantined ? "What if it is released?" : "What if it is wrong?",
    ),
    main: listed("Beliefs that it gave evidence on", beliefs, beliefRow),
    aside: [
      section(
        "Trust",
        null,
        trust
          ? facts({
              Trust: [trustBar(trust), " ", percent(trust.confidence)],
              Interval: `${percent(trust.low)} to ${percent(trust.high)}`,
              Basis: trustBasis(trust),
            })
          : h("p.note", "None is set or learned, so its evidence counts by its quality alone."),
      ),
      exposure && listed("Actions that it reached", exposure, ({ action }) => actionRow(action)),
    ],
  };
}
