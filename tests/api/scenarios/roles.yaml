- name: a reader writes nothing
  steps:
    - claims: [{id: a, source: probe}]
    - {truth: {a: SUPPORTED}, as: READER}
    - {claims: [{id: b}], as: READER, error: FORBIDDEN AGENT}
    - {retract: {id: a, options: {dryRun: true}}, as: READER, error: FORBIDDEN}
    - {decide: {decision: {question: Q, choice: C, reliesOn: [a]}}, as: READER, error: FORBIDDEN}

- name: an agent that asks for more is refused, not downgraded
  steps:
    - claims: [{id: a, source: probe}, {id: b, source: probe}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - proposeAction: {action: {id: act, intent: Do, decision: d, reversibility: IRREVERSIBLE}}
    - {claims: [{id: c}, {id: e, source: me, quality: TOOL_RESULT}], as: AGENT, error: FORBIDDEN HARNESS}
    - {claims: [{id: c, source: me, quality: HUMAN_ASSERTION}], as: AGENT, error: FORBIDDEN}
    - {claims: [{id: a, source: me, quality: DIRECT_OBSERVATION, stance: CONTRADICTS}], as: AGENT, error: FORBIDDEN}
    - {claims: [{id: c, requires: [a], quality: TOOL_RESULT}], as: AGENT, error: FORBIDDEN}
    - {retract: {id: a}, as: AGENT, error: FORBIDDEN OWNER}
    - {reinstate: {id: a}, as: AGENT, error: FORBIDDEN}
    - {declarePredicate: {predicate: p, singleValued: true}, as: AGENT, error: FORBIDDEN}
    - {declareTool: {tool: rm, reversibility: REVERSIBLE}, as: AGENT, error: FORBIDDEN}
    - {quarantineSource: {source: probe}, as: AGENT, error: FORBIDDEN}
    - {approveAction: {id: act}, as: AGENT, error: FORBIDDEN}
    - {recordOutcome: {action: act, result: SUCCESS}, as: AGENT, error: FORBIDDEN}
    - {createKey: {name: k, role: READER, namespaces: ["*"]}, as: AGENT, error: FORBIDDEN}
    - beliefs: {}
      expect: {totalCount: 2}

- name: a harness settles and quarantines, and leaves the rest to an owner
  steps:
    - claims: [{id: a, source: probe}, {id: b, source: probe}]
    - recordConflict: {claims: [a, b]}
      as: HARNESS
      expect: {conflict: {id: !keep conflict, weak: false}}
    - truth: {a: CONTESTED, b: CONTESTED}
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: []}}
    - proposeAction: {action: {id: act, intent: Do, decision: d, reversibility: IRREVERSIBLE}}
    - {retract: {id: a}, as: HARNESS, error: FORBIDDEN}
    - {resolveConflict: {id: $conflict, loser: a}, as: HARNESS, error: FORBIDDEN}
    - {approveAction: {id: act}, as: HARNESS, error: FORBIDDEN}
    - {rejectAction: {id: act}, as: HARNESS, error: FORBIDDEN}
    - {setPolicy: {tool: rm}, as: HARNESS, error: FORBIDDEN}
    - {eraseSource: {source: probe}, as: HARNESS, error: FORBIDDEN}
    - {erase: {ids: [a]}, as: HARNESS, error: FORBIDDEN}
    - {eraseSubject: {subject: s}, as: HARNESS, error: FORBIDDEN}
    - {eraseNamespace: {}, as: HARNESS, error: FORBIDDEN}
    - {keys: {}, as: HARNESS, error: FORBIDDEN}

- name: an agent takes back only what is entirely its own
  keys: {other: {role: AGENT}}
  steps:
    - claims: [{id: mine, source: me, quality: MODEL_INFERENCE}, {id: shared, source: me, quality: MODEL_INFERENCE}]
      as: AGENT
      expect: {beliefs: [{id: mine}, {evidence: {nodes: [{id: !keep sighting}]}}]}
    - {claims: [{id: shared, source: you, quality: MODEL_INFERENCE}], as: other}
    - {retract: {id: mine}, as: other, error: FORBIDDEN}
    - {retract: {id: shared}, as: AGENT, error: FORBIDDEN}
    - {withdraw: {id: $sighting}, as: other, error: FORBIDDEN}
    - {withdraw: {id: $sighting}, as: AGENT}
    - {retract: {id: mine}, as: AGENT}
    - truth: {mine: RETRACTED, shared: UNVERIFIED}
    - {me: {}, as: AGENT, expect: {id: !keep agent}}
    - revisions: {target: mine}
      expect: {nodes: [{actor: $agent}, {actor: $agent, after: RETRACTED}]}
    - claims: [{id: mine, source: probe}]
    - lines: ["claim :: mine is so (disputed)", "claim :: shared is so (unverified)"]

- name: an agent moves SUPPORTED through an exception that a settling author wrote
  steps:
    - claims: [{id: objection}, {id: go, unless: [objection]}]
    - truth: {go: SUPPORTED}
    - {claims: [{id: objection, source: me, quality: MODEL_INFERENCE}], as: AGENT}
    - truth: {go: UNSUPPORTED}

- name: sensitivity is fixed, inherited and absent for a key without clearance
  keys:
    public: {role: HARNESS, clearance: PUBLIC}
    internal: {role: OWNER}
  steps:
    - claims:
        - {id: open, source: probe, sensitivity: PUBLIC}
        - {id: secret, source: vault, sensitivity: SECRET}
        - {id: inherited, requires: [open, secret]}
        - {text: The office is in Leeds, source: probe}
      expect:
        beliefs:
          - {sensitivity: PUBLIC}
          - {evidence: {nodes: [{sensitivity: SECRET}]}}
          - {sensitivity: SECRET}
          - {sensitivity: INTERNAL}
    - {claims: [{id: leak, requires: [secret], sensitivity: INTERNAL}], error: BAD_INPUT sensitive}
    - {claims: [{id: open, requires: [secret]}], error: BAD_INPUT sensitive}
    - {claims: [{id: secret, sensitivity: PUBLIC}], error: CONFLICT sensitivity}
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [open, secret]}}
      expect: {sensitivity: SECRET}
    - {claims: [{id: up, sensitivity: SECRET}], as: internal, error: FORBIDDEN cleared}
    - {claims: [{text: The office is in York}], as: public, error: FORBIDDEN cleared}
    - {claims: [{text: The office is in Leeds}], as: public, error: FORBIDDEN cleared}
    - {claims: [{id: guess, requires: [secret]}], as: internal, error: NOT_FOUND}
    - {eraseSource: {source: vault}, as: internal, error: NOT_FOUND}
    - {lines: ["claim :: open is so"], as: public}
    - recordConflict: {claims: [open, secret]}
      expect: {conflict: {sensitivity: SECRET}}
    - belief: {id: open}
      as: public
      expect: {truth: CONTESTED, conflicts: {totalCount: 0}}
    - explain: {id: open}
      as: public
      expect: {text: !lacks secret}
