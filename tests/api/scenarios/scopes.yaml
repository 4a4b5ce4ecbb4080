- name: layers nest, and a reader sees its own and the wider ones
  steps:
    - claims: [{id: space, source: probe}]
    - {claims: [{id: ann, source: probe}], in: {agent: ann}}
    - {claims: [{id: ann-1, requires: [space, ann]}], in: {agent: ann, thread: "1"}}
    - {claims: [{id: bob, source: probe}], in: {agent: bob}}
    - {claims: [{id: lone, source: probe}], in: {thread: "1"}}
    - {beliefs: {}, expect: {nodes: [{id: space}]}}
    - {beliefs: {}, in: {agent: ann}, expect: {nodes: [{id: space}, {id: ann}]}}
    - {beliefs: {}, in: {thread: "1"}, expect: {nodes: [{id: space}, {id: lone}]}}
    - beliefs: {layers: [THREAD]}
      in: {agent: ann, thread: "1"}
      expect: {nodes: [{id: ann-1, truth: SUPPORTED, scope: {agent: ann, thread: "1"}}]}
    - {beliefs: {layers: [THREAD]}, in: {agent: ann}, error: BAD_INPUT layers}
    - {beliefs: {layers: [ALL]}, expect: {totalCount: 5}}
    - scopes: {}
      expect:
        nodes:
          - {agent: null, thread: null}
          - {agent: null, thread: "1"}
          - {agent: ann, thread: null}
          - {agent: ann, thread: "1"}
          - {agent: bob, thread: null}
    - {claims: [{id: x, requires: [ann]}], error: NOT_FOUND}
    - {claims: [{id: x, requires: [ann]}], in: {agent: bob}, error: NOT_FOUND}
    - {claims: [{id: space, source: mine}], in: {agent: ann}, error: BAD_INPUT own layer}
    - {retract: {id: space}, in: {agent: ann}, error: BAD_INPUT own layer}
    - retract: {id: space}
      expect: {changes: {nodes: [{id: space}, {id: ann-1, after: UNSUPPORTED}]}}

- name: a pinned key works in its agent's layers and only reads the space
  keys: {ann: {role: OWNER, agent: ann}}
  steps:
    - claims: [{id: space, source: probe}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [space]}}
    - proposeAction: {action: {id: a, intent: Do, decision: d, reversibility: REVERSIBLE}}
    - {claims: [{id: bob, source: probe}], in: {agent: bob}}
    - {claims: [{id: mine, requires: [space]}], as: ann, in: {agent: ann, thread: t}}
    - {truth: {space: SUPPORTED}, as: ann}
    - {claims: [{id: x}], as: ann, error: FORBIDDEN pinned}
    - {claims: [{id: x}], as: ann, in: {thread: t}, error: FORBIDDEN}
    - {beliefs: {}, as: ann, in: {agent: bob}, error: FORBIDDEN}
    - {beliefs: {layers: [ALL]}, as: ann, in: {agent: ann}, error: FORBIDDEN}
    - {retract: {id: bob}, as: ann, in: {agent: ann}, error: NOT_FOUND}
    - {startAction: {id: a}, as: ann, in: {agent: ann}, error: FORBIDDEN}
    - {quarantineSource: {source: probe}, as: ann, error: FORBIDDEN}

- name: a narrower value shadows a wider one, unless it is weak and the wider one settled
  steps:
    - declarePredicate: {predicate: is, singleValued: true}
    - claims:
        - {id: eu, triple: [region, is, eu], source: config}
        - {id: blue, triple: [colour, is, blue], source: config}
        - {id: small, triple: [size, is, small], source: page, quality: EXTERNAL_DOCUMENT}
    - claims:
        - {id: us, triple: [region, is, us], source: user}
        - {id: red, triple: [colour, is, red], source: page, quality: EXTERNAL_DOCUMENT}
        - {id: large, triple: [size, is, large], source: page, quality: EXTERNAL_DOCUMENT}
      in: {agent: ann}
    - lines: ["claim :: us is so", "claim :: blue is so", "claim :: red is so (unverified)", "claim :: large is so (unverified)"]
      in: {agent: ann, thread: t}
    - lines: ["claim :: eu is so", "claim :: blue is so", "claim :: small is so (unverified)"]
      in: {agent: bob}
    - {truth: {eu: SUPPORTED, us: SUPPORTED}, in: {agent: ann}}
    - {retract: {id: us}, in: {agent: ann}}
    - {slice: {}, in: {agent: ann}, expect: {text: !has eu is so}}

- name: a conflict across layers binds only its narrowest members
  steps:
    - claims: [{id: wide, source: probe}]
    - {claims: [{id: narrow, source: probe}], in: {agent: ann}}
    - {recordConflict: {claims: [wide, narrow]}, in: {agent: ann, thread: t}, error: BAD_INPUT narrowest}
    - {recordConflict: {claims: [wide, narrow]}, in: {agent: ann}}
    - {truth: {wide: SUPPORTED, narrow: CONTRADICTED}, in: {agent: ann}}
    - lines: ["claim :: wide is so"]
    - {conflicts: {}, expect: {totalCount: 0}}

- name: namespaces never mix
  steps:
    - claims: [{id: a, text: Ours, source: probe}]
    - {claims: [{id: a, text: Theirs, source: probe}], in: {namespace: -other}}
    - {quarantineSource: {source: probe}, in: {namespace: -other}}
    - {belief: {id: a}, expect: {text: Ours, truth: SUPPORTED}}
    - {belief: {id: a}, as: HARNESS, in: {namespace: -other}, error: FORBIDDEN namespace}
