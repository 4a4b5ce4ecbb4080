// The API's values as people read them.

export const plain = (word) => word.toLowerCase().replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const number = (value) => value.toLocaleString("en");
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);
export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
export const layerName = ({ agent, user, thread }) =>
  [agent && `agent ${agent}`, user && `user ${user}`, thread && `thread ${thread}`]
    .filter(Boolean)
    .join(" · ");

export const AXES = {
  truth: ["SUPPORTED", "UNVERIFIED", "CONTESTED", "RETRACTED", "SUPERSEDED", "CONTRADICTED", "UNSUPPORTED"],
  freshness: ["FRESH", "STALE", "EXPIRED"],
  security: ["CLEAN", "SUSPICIOUS", "QUARANTINED", "MALICIOUS"],
  retrieval: ["NORMAL", "RESTRICTED", "PRIVILEGED_ONLY"],
};

const TONES = {
  good: ["SUPPORTED", "ALLOW", "ALLOWED", "APPROVED", "SUCCESS", "SOUND", "VALID", "SUPPORTS"],
  weak: ["UNVERIFIED", "STARTED"],
  warn: [
    ...["CONTESTED", "STALE", "SUSPICIOUS", "DISPUTED", "MAY_BE_OUTDATED"],
    ...["HOLD", "HELD", "OPEN", "PENDING", "PARTIAL", "IRREVERSIBLE"],
  ],
  bad: [
    ...["RETRACTED", "CONTRADICTED", "CONTRADICTS", "QUARANTINED", "MALICIOUS"],
    ...["DENY", "DENIED", "REJECTED", "FAILURE", "FAILED", "UNDERMINED"],
  ],
  off: [
    ...["UNSUPPORTED", "SUPERSEDED", "EXPIRED", "WITHDRAWN", "INVALID", "ERASED"],
    ...["NOT_COUNTED", "MOVED_ON", "ACKNOWLEDGED"],
  ],
};
export const tone = (word) => Object.keys(TONES).find((name) => TONES[name].includes(word)) ?? "plain";

/** Weak evidence and warrants take the colour of the unverified beliefs that they give. */
export const groundTone = (word, quality) =>
  tone(word) === "good" && ["MODEL_INFERENCE", "EXTERNAL_DOCUMENT"].includes(quality) ? "weak" : tone(word);

export const CONFLICT_TITLES = {
  RECORDED: "These can't all be true",
  RIVAL_VALUES: "Rival values",
  SPLIT_VOTE: "Sources disagree",
  SUSPECTED: "These seem to contradict each other",
  OUTDATED: "The later may replace the earlier",
};

export const kindName = (kind) => (kind === "CLAIM" ? "belief" : plain(kind));

// One word for how each kind of record stands.
export const standings = {
  belief: ({ truth }) => truth,
  decision({ undermined, movedOn, acknowledged }) {
    if (!undermined) return "SOUND";
    return acknowledged ? "ACKNOWLEDGED" : movedOn ? "MOVED_ON" : "UNDERMINED";
  },
  action({ status, verdict, result }) {
    if (status === "PROPOSED" || (status === "APPROVED" && verdict !== "ALLOW")) {
      return { ALLOW: "ALLOWED", HOLD: "HELD", DENY: "DENIED" }[verdict];
    }
    return result ?? status;
  },
  evidence: ({ withdrawn, counts, stance }) => (withdrawn ? "WITHDRAWN" : counts ? stance : "NOT_COUNTED"),
  warrant: ({ withdrawn, valid }) => (withdrawn ? "WITHDRAWN" : valid ? "VALID" : "INVALID"),
  conflict: ({ withdrawn, open }) => (withdrawn ? "WITHDRAWN" : open ? "OPEN" : "DECIDED"),
  source: ({ erased, quarantined }) => (erased ? "ERASED" : quarantined ? "QUARANTINED" : null),
};

/** The standing of a GraphNode, or null for a kind that has none. */
export function standing(node) {
  const field = Object.keys(standings).find((name) => node[name]);
  return field ? standings[field](node[field]) : null;
}

/** What is unusual about a belief, beside its truth. */
export function marks(belief) {
  const axes = ["freshness", "security", "retrieval"].filter((axis) => belief[axis] !== AXES[axis][0]);
  return [
    ...axes.map((axis) => belief[axis]),
    belief.disputed && "DISPUTED",
    belief.outdated && "MAY_BE_OUTDATED",
    belief.closed && "CLOSED",
  ].filter(Boolean);
}
