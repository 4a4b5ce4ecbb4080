// Drawing trust, and how well confidence has matched outcomes.

import { h, svg } from "../dom.js";
import { count, percent } from "../words.js";

export const TRUST = "source agent confidence low high right wrong calibrated locked statedConfidence";
const [SIDE, LEFT, TOP] = [260, 48, 12];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

function trustBar({ confidence, low, high }) {
  const label = `Trust ${percent(confidence)}, likely between ${percent(low)} and ${percent(high)}`;
  return h(
    "span.interval",
    { role: "img", "aria-label": label, title: label },
    h("span.range", { style: { left: `${low * 100}%`, width: `${(high - low) * 100}%` } }),
    h("span.point", { style: { left: `${confidence * 100}%` } }),
  );
}

function trustBasis({ source, agent, right, wrong, locked, statedConfidence }) {
  return [
    source && agent && `as ${agent} reports it`,
    statedConfidence !== null && `${locked ? "locked" : "set"} at ${percent(statedConfidence)}`,
    right + wrong > 0 && `${right} right, ${wrong} wrong`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export const trustLine = (trust) =>
  h(
    "span.trust",
    h("span.muted", trustBasis(trust)),
    trustBar(trust),
    h("strong", percent(trust.confidence)),
  );

export function reliabilityPlot(bins) {
  const x = (share) => LEFT + share * SIDE;
  const y = (share) => TOP + (1 - share) * SIDE;
  const largest = Math.max(...bins.map((bin) => bin.count));
  const told = (bin) =>
    `At ${percent(bin.forecast)} confidence, ${percent(bin.observed)} of ${count(bin.count, "belief")} proved right`;
  return svg(
    "svg.plot",
    {
      viewBox: `0 0 ${LEFT + SIDE + 20} ${TOP + SIDE + 40}`,
      role: "img",
      "aria-label": bins.map(told).join(". "),
    },
    TICKS.map((tick) => [
      svg("path.grid", { d: `M${x(0)} ${y(tick)}H${x(1)}M${x(tick)} ${y(0)}V${y(1)}` }),
      svg("text", { x: x(tick), y: y(0) + 16, "text-anchor": "middle" }, percent(tick)),
      svg("text", { x: x(0) - 6, y: y(tick) + 4, "text-anchor": "end" }, percent(tick)),
    ]),
    svg("text", { x: x(0.5), y: y(0) + 34, "text-anchor": "middle" }, "Confidence given"),
    svg(
      "text",
      { transform: `translate(10 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" },
      "Proved right",
    ),
    svg("path.ideal", { d: `M${x(0)} ${y(0)}L${x(1)} ${y(1)}` }),
    svg("polyline", { points: bins.map((bin) => `${x(bin.forecast)},${y(bin.observed)}`).join(" ") }),
    bins.map((bin) =>
      svg(
        "circle",
        { cx: x(bin.forecast), cy: y(bin.observed), r: 3 + 6 * Math.sqrt(bin.count / largest) },
        svg("title", told(bin)),
      ),
    ),
  );
}
