// How nodes and links look. The shape gives the kind, and both colour and a word give the standing.

import { h, svg } from "../dom.js";
import { groundTone, kindName, marks, plain, standing, tone } from "../words.js";
import { isJunction } from "./model.js";

const FONT = `12px ${getComputedStyle(document.documentElement).getPropertyValue("--sans")}`;
const LINE = 15;
const INSET = 13;
const JUNCTION = 18;
const WIDTHS = { CLAIM: 184, DECISION: 172, ACTION: 164 };
const [NARROWEST, USUAL_WIDTH] = [96, 158];
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });

const rounded = (w, h, r) =>
  `M${r} 0H${w - r}a${r} ${r} 0 0 1 ${r} ${r}V${h - r}a${r} ${r} 0 0 1 ${-r} ${r}` +
  `H${r}a${r} ${r} 0 0 1 ${-r} ${-r}V${r}a${r} ${r} 0 0 1 ${r} ${-r}Z`;

// `c` is the size of a corner or a point.
const OUTLINES = {
  ACTION: (w, h, c) => `M0 0H${w - c}L${w} ${h / 2}L${w - c} ${h}H0Z`,
  DECISION: (w, h, c) => `M${c} 0H${w - c}L${w} ${h / 2}L${w - c} ${h}H${c}L0 ${h / 2}Z`,
  CLAIM: (w, h, c) => rounded(w, h, c * 0.7),
  WARRANT: (w, h) => `M${w / 2} 0a${h / 2} ${h / 2} 0 1 0 .01 0Z`,
  CONFLICT: (w, h) => `M${w / 2} 0l${h / 2} ${h / 2}l${-h / 2} ${h / 2}l${-h / 2} ${-h / 2}Z`,
  EVIDENCE: (w, h, c) => `M0 0H${w - c}L${w} ${c}V${h}H0ZM${w - c} 0V${c}H${w}`,
  OBSERVATION: (w, h, c) => `M${c} 0H${w}L${w - c} ${h}H0Z`,
  SOURCE: (w, h, c) => rounded(w, h, Math.min(h / 2, c * 2.2)),
};
const outline = (kind) => OUTLINES[kind] ?? ((w, h) => `M0 0H${w}V${h}H0Z`);

function wrap(text, width, most) {
  const lines = [];
  let rest = [...text];
  while (rest.length && lines.length < most) {
    let [fits, over] = [1, Math.min(rest.length, 80) + 1];
    while (over - fits > 1) {
      const middle = (fits + over) >> 1;
      if (ruler.measureText(rest.slice(0, middle).join("")).width <= width) fits = middle;
      else over = middle;
    }
    if (fits < rest.length && lines.length === most - 1)
      return [
        ...lines,
        `${rest
          .slice(0, fits - 2)
          .join("")
          .trimEnd()}…`,
      ];
    const space = fits < rest.length ? rest.lastIndexOf(" ", fits) : -1;
    const taken = space > fits / 3 ? space + 1 : fits;
    lines.push(rest.slice(0, taken).join(""));
    rest = rest.slice(taken);
  }
  return lines;
}

/** Evidence without an excerpt is labelled with its source, which is the next node anyway. */
function wording({ kind, label, evidence }) {
  if (kind === "OUTCOME") return plain(label);
  return evidence && label === `${evidence.source} ${plain(evidence.stance)} it`
    ? plain(evidence.quality)
    : label;
}

export function sizeOf(node) {
  if (isJunction(node)) return { width: JUNCTION, height: JUNCTION };
  // A source has no standing to spell out, so it needs only the room of its name.
  const snug =
    node.source && !standing(node) ? ruler.measureText(node.label).width + 2 * INSET + 2 : Infinity;
  const width = WIDTHS[node.kind] ?? Math.max(NARROWEST, Math.min(snug, USUAL_WIDTH));
  node.lines ??= wrap(wording(node), width - 2 * INSET, WIDTHS[node.kind] ? 3 : 2);
  return { width, height: 28 + node.lines.length * LINE };
}

export function drawNode({ node, x, y, width, height }, folded) {
  const word = standing(node);
  const mark = node.belief && marks(node.belief)[0];
  const caption = [!mark && kindName(node.kind), word, mark].filter(Boolean).map(plain).join(" · ");
  const method = node.warrant?.method;
  const name = `${caption}: ${method ?? node.label}`;
  const sign = node.kind === "CONFLICT" ? "!" : word === "VALID" ? "✓" : "×";
  return svg(
    `g.node.${groundTone(word, (node.evidence ?? node.warrant)?.quality)}`,
    {
      transform: `translate(${x} ${y - height / 2})`,
      tabindex: -1,
      role: "button",
      "aria-label": name,
      "data-id": node.id,
    },
    svg("title", name),
    svg("path.outline", { d: outline(node.kind)(width, height, 10) }),
    isJunction(node)
      ? [
          svg("text.sign", { x: width / 2, y: height / 2 }, sign),
          method && svg("text.method", { x: width / 2, y: height + 10 }, method.split(":")[0]),
        ]
      : [
          svg("text.caption", { x: INSET, y: 16 }, caption),
          node.lines.map((line, at) => svg("text", { x: INSET, y: 32 + at * LINE }, line)),
        ],
    folded > 0 &&
      svg(
        "g.fold",
        { transform: `translate(${width - 6} ${height / 2 - 9})` },
        svg("title", "Expand"),
        svg("rect", { width: 20 + 6 * String(folded).length, height: 18, rx: 9 }),
        svg("text", { x: 6, y: 13 }, `+${folded}`),
      ),
  );
}

export function drawRoute({ stops, kind, from, to }) {
  const steps = stops.slice(1).map((stop, at) => {
    const middle = (stops[at].x + stops[at].width + stop.x) / 2;
    return `C${middle} ${stops[at].y} ${middle} ${stop.y} ${stop.x} ${stop.y}${stop.node ? "" : `h${stop.width}`}`;
  });
  const against = ["UNLESS", "CONTRADICTS", "INVOLVES"].includes(kind);
  const broken = [from, to].some((node) => (node.warrant || node.evidence) && tone(standing(node)) === "off");
  const d = `M${stops[0].x + stops[0].width} ${stops[0].y}${steps.join("")}`;
  return svg(
    `path.route${against ? ".against" : ""}${broken ? ".broken" : ""}`,
    { d },
    svg("title", plain(kind)),
  );
}

export function legend(nodes) {
  const sample = (...parts) => svg("svg", { viewBox: "-1 -1 22 14", width: 22, height: 14 }, parts);
  const kinds = Object.keys(OUTLINES).filter((kind) => nodes.some((node) => node.kind === kind));
  return [
    kinds.map((kind) =>
      h("span", sample(svg("path.outline", { d: OUTLINES[kind](20, 12, 4) })), kindName(kind)),
    ),
    h("span", sample(svg("path.route.against", { d: "M0 6H20" })), "against, or unless"),
  ];
}
