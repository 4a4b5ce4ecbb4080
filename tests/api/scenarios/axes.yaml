- name: security moves are easier down than up
  steps:
    - claims: [{id: a, source: probe}, {id: b, requires: [a]}, {id: weak, source: page, quality: EXTERNAL_DOCUMENT}]
    - {setSecurity: {id: a, security: SUSPICIOUS}, as: AGENT}
    - {setSecurity: {id: weak, security: SUSPICIOUS}, as: AGENT}
    - lines: ["claim :: a is so (disputed)", "claim :: b is so"]
    - {setSecurity: {id: a, security: CLEAN}, as: HARNESS, error: FORBIDDEN OWNER}
    - {setSecurity: {id: a, security: QUARANTINED}, as: AGENT, error: FORBIDDEN HARNESS}
    - {setSecurity: {id: a, security: SUSPICIOUS}, as: HARNESS}
    - {setSecurity: {id: a, security: SUSPICIOUS}, as: AGENT}
    - lines: ["claim :: b is so"]
    - {setSecurity: {id: a, security: QUARANTINED}, as: HARNESS}
    - truth: {a: UNSUPPORTED, b: UNSUPPORTED}
    - {setSecurity: {id: a, security: QUARANTINED}, as: AGENT, error: FORBIDDEN}
    - {setSecurity: {id: a, security: SUSPICIOUS}, as: AGENT, error: FORBIDDEN}
    - {setSecurity: {id: a, security: MALICIOUS}, as: HARNESS}
    - {setSecurity: {id: a, security: CLEAN}, error: BAD_INPUT QUARANTINED}
    - setSecurity: {id: a, security: QUARANTINED}
    - setSecurity: {id: a, security: CLEAN}
    - lines: ["claim :: a is so", "claim :: b is so"]

- name: each retrieval level narrows who sees a claim, and none changes its truth
  steps:
    - claims: [{id: a, text: The key is EMU3, source: vault, excerpt: EMU3}, {id: b, requires: [a]}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - {setRetrieval: {id: a, retrieval: RESTRICTED}, as: AGENT, error: FORBIDDEN}
    - {setRetrieval: {id: a, retrieval: RESTRICTED, reason: it names EMU3}, as: HARNESS}
    - lines: ["claim :: b is so"]
    - {beliefs: {}, as: AGENT, expect: {totalCount: 2}}
    - {setRetrieval: {id: a, retrieval: NORMAL}, as: HARNESS, error: FORBIDDEN}
    - {setRetrieval: {id: a, retrieval: PRIVILEGED_ONLY}, as: HARNESS}
    - {beliefs: {}, as: HARNESS, expect: {totalCount: 2}}
    - {beliefs: {asOf: {seq: 1}}, as: AGENT, expect: {totalCount: 1, nodes: [{id: b, truth: SUPPORTED, premises: {totalCount: 0}}]}}
    - {slice: {asOf: {seq: 1}}, as: AGENT, expect: {text: "claim :: b is so"}}
    - {provenance: {id: d}, as: AGENT, expect: {nodes: !lacks [{label: !has EMU3}, {kind: SOURCE}]}}
    - {decision: {id: d}, as: AGENT, expect: {slice: {text: !lacks EMU3}}}
    - {sources: {}, as: AGENT, expect: {totalCount: 0}}
    - {setRetrieval: {id: a, retrieval: HIDDEN}, as: HARNESS, error: FORBIDDEN}
    - setRetrieval: {id: a, retrieval: HIDDEN}
    - {belief: {id: a}, as: HARNESS, expect: null}
    - {beliefs: {}, expect: {totalCount: 1}}
    - {belief: {id: a}, expect: {text: The key is EMU3, evidence: {nodes: [{excerpt: EMU3}]}}}
    - setRetrieval: {id: a, retrieval: BLOCKED}
    - belief: {id: a, asOf: {seq: 1}}
      expect: {text: "[blocked]", truth: SUPPORTED, evidence: {nodes: [{excerpt: "[blocked]"}]}}
    - {explain: {id: a}, expect: {text: !lacks EMU3}}
    - {provenance: {id: a}, expect: {nodes: !lacks [{label: !has EMU3}]}}
    - {revisions: {target: a}, expect: {totalCount: 5, nodes: !lacks [{reason: !has EMU3}]}}
    - {setRetrieval: {id: a, retrieval: NORMAL}, error: BAD_INPUT HIDDEN}
    - setRetrieval: {id: a, retrieval: HIDDEN}
    - setRetrieval: {id: a, retrieval: NORMAL}
    - {lines: ["claim :: The key is EMU3", "claim :: b is so"], as: AGENT}

- name: a claim goes through every stage of the lifecycle
  steps:
    - {claims: [{id: a}], expect: {beliefs: [{lifecycle: BORN}]}}
    - {claims: [{id: a, source: page, quality: EXTERNAL_DOCUMENT}], expect: {beliefs: [{lifecycle: ACTIVE}]}}
    - {claims: [{id: a, source: [one, two]}], expect: {beliefs: [{lifecycle: STRENGTHENED}]}}
    - {claims: [{id: a, source: three, stance: CONTRADICTS}], expect: {beliefs: [{lifecycle: WEAKENED}]}}
    - {claims: [{id: a, source: four, stance: CONTRADICTS}], expect: {beliefs: [{lifecycle: CONTRADICTED}]}}
    - {retract: {id: a}, expect: {beliefs: [{lifecycle: RETIRED}]}}
    - {belief: {id: a, asOf: {seq: 3}}, expect: {lifecycle: STRENGTHENED}}

- name: age weakens a claim and then retires it, and its conclusion too
  steps:
    - claims: [{id: a, source: probe, halfLifeSeconds: 1000}, {id: b, requires: [a]}]
    - wait: 1500
    - {beliefs: {filter: {lifecycle: [WEAKENED], freshness: [STALE]}}, expect: {totalCount: 2}}
    - wait: 1000
    - {beliefs: {filter: {lifecycle: [RETIRED]}}, expect: {totalCount: 2}}

- name: warrant-v0.1 documents go in and come out
  steps:
    - claims:
        - id: a
          source: probe
          warrant: &decaying
            schema_version: warrant-v0.1
            warrant_type: decaying
            birth_timestamp: "2020-01-01T00:00:00+00:00"
            support_n: 12
            coverage_status: IN_DISTRIBUTION
            relaxation_half_life_seconds: 3000000000
            confidence: 0.2
            distance_to_centroid: 0.1
            coverage_threshold: 0.4
        - id: b
          source: prover
          warrant: &invariant
            schema_version: warrant-v0.1
            warrant_type: invariant
            birth_timestamp: "2020-01-01T00:00:00+00:00"
            support_n: 0
            coverage_status: UNCLASSIFIED
            evidence_refs: [run-7]
            validation_status: UNKNOWN
        - {id: c, requires: [a, b]}
        - {id: old, source: probe, warrant: {<<: *decaying, relaxation_half_life_seconds: 60}}
      expect:
        beliefs:
          - {confidence: 0.9, evidence: {nodes: [{halfLifeSeconds: 3000000000}]}, warrants: {nodes: [{document: *decaying}]}}
          - {warrants: {nodes: [{document: *invariant}]}}
          - {warrants: {nodes: [{document: {warrant_type: invariant, evidence_refs: [a, b], validation_status: PASS}}]}}
          - {freshness: EXPIRED, truth: UNSUPPORTED}
    - retract: {id: a}
    - {belief: {id: c}, expect: {warrants: {nodes: [{document: {validation_status: FAIL}}]}}}
    - {claims: [{id: x, source: s, warrant: {<<: *invariant, validation_status: FAIL}}], error: BAD_INPUT CONTRADICTS}
    - {claims: [{id: x, source: s, warrant: {<<: *invariant, warrant_type: decaying}}], error: BAD_INPUT half_life}
    - {claims: [{id: x, source: s, warrant: {<<: *invariant, birth_timestamp: "2020-01-01T00:00:00"}}], error: BAD_INPUT zone}
    - {claims: [{id: x, source: s, warrant: {<<: *invariant, colour: red}}], error: BAD_INPUT colour}
    - {claims: [{id: x, source: s, warrant: *decaying, halfLifeSeconds: 5}], error: BAD_INPUT differs}
    - {claims: [{id: x, source: s, warrant: just text}], error: BAD_INPUT warrant}
