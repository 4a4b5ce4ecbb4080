- name: a source
  steps:
    - declarePredicate: {predicate: says, singleValued: true}
    - claims: &leaked
        - {id: leak, text: The code is QUOKKA71, type: quokka71, triple: [quokka71, says, quokka71], source: page, excerpt: code QUOKKA71}
        - {id: shared, source: [page, probe]}
        - {id: conclusion, requires: [leak]}
        - {id: unrelated, source: probe}
    - {claims: *leaked, in: {namespace: -other}}
    - claims: [{id: shared, source: page, excerpt: also QUOKKA71}]
    - assertClaims: &retried
        claims: [{text: No id but QUOKKA71, evidence: [{source: page, quality: EXTERNAL_DOCUMENT}]}]
        options: {idempotencyKey: once}
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [conclusion], slice: {}}}
    - proposeAction: {action: {id: act, intent: Do, decision: d, reversibility: REVERSIBLE}}
    - retract: {id: leak, reason: QUOKKA71 is wrong}
    - reinstate: {id: leak}
    - {slice: {query: code}, expect: {text: !has QUOKKA71}}
    - eraseSource: {source: page, options: {dryRun: true}}
      expect: &erased
        beliefs: [{id: leak, text: "[erased]", truth: UNSUPPORTED}, {text: "[erased]"}]
        undermined: {nodes: [{id: d}]}
        echoes: {nodes: !any [{id: conclusion}, {id: d}, {id: act}, {id: shared}]}
    - {belief: {id: leak}, expect: {erased: false}}
    - {eraseSource: {source: page}, expect: *erased}
    - nowhere: quokka71
    - truth: {leak: UNSUPPORTED, conclusion: UNSUPPORTED, shared: SUPPORTED, unrelated: SUPPORTED}
    - belief: {id: leak, asOf: {seq: 2}}
      expect:
        {text: "[erased]", type: claim, subject: null, value: null, erased: true, truth: SUPPORTED, evidence: {nodes: [{excerpt: "[erased]"}]}}
    - {slice: {asOf: {seq: 4}}, expect: {text: !lacks QUOKKA71}}
    - {decision: {id: d}, expect: {slice: {text: !lacks QUOKKA71}}}
    - {action: {id: act}, expect: {verdict: DENY, reasons: [!has it was erased]}}
    - {beliefs: {filter: {text: QUOKKA71}}, expect: {nodes: !lacks [{erased: true}]}}
    - {revisions: {target: leak}, expect: {nodes: !lacks [{reason: !has QUOKKA71}]}}
    - {assertClaims: *retried, expect: {beliefs: [{text: "[erased]"}]}}
    - {claims: [{id: leak, text: null, source: probe}], error: CONFLICT erased}
    - {belief: {id: leak}, in: {namespace: -other}, expect: {text: The code is QUOKKA71, truth: SUPPORTED}}

- name: a subject, with every echo
  steps:
    - claims: &customer
        - {id: address, text: WOMBAT42 lives in Leeds, subject: wombat42, source: crm, excerpt: WOMBAT42 Leeds}
        - {id: moved, text: WOMBAT42 lives in York, subject: wombat42, source: mail}
        - {id: zone, text: Ship WOMBAT42 by van, requires: [address], label: WOMBAT42 is near}
        - {id: fee, text: WOMBAT42 pays nothing, requires: [zone]}
        - {id: depot, source: crm}
    - {claims: *customer, in: {namespace: -other}}
    - claims: [{id: note, text: Call WOMBAT42, requires: [fee]}]
      in: {agent: ann, thread: t}
      expect: {beliefs: [{warrants: {nodes: [{id: !keep warrant}]}}]}
    - {withdraw: {id: $warrant, reason: WOMBAT42 said no}, in: {agent: ann, thread: t}}
    - decide: {decision: {id: d, question: WOMBAT42, choice: WOMBAT42, rationale: WOMBAT42 is near, options: [WOMBAT42], reliesOn: [fee, depot]}}
    - proposeAction: {action: {id: act, intent: Write to WOMBAT42, decision: d, reversibility: IRREVERSIBLE}}
    - approveAction: {id: act, reason: WOMBAT42 asked}
    - startAction: {id: act}
    - recordOutcome: {action: act, result: SUCCESS, detail: WOMBAT42 got it}
    - recordConflict: {claims: [address, moved], description: WOMBAT42 has one home}
      expect: {conflict: {id: !keep conflict}}
    - resolveConflict: {id: $conflict, loser: address, reason: WOMBAT42 moved}
    - eraseSubject: {subject: wombat42}
      expect: {beliefs: !any [{id: address}, {id: moved}, {id: zone}, {id: fee}, {id: note}], echoes: {totalCount: 0}}
    - nowhere: wombat42
    - {action: {id: act}, expect: {intent: "[erased]", result: SUCCESS, decision: {choice: "[erased]", rationale: null}}}
    - {belief: {id: depot}, expect: {text: depot is so, truth: SUPPORTED}}
    - {belief: {id: fee}, in: {namespace: -other}, expect: {text: WOMBAT42 pays nothing}}

- name: a settled claim whose history has an agent's words about the subject is listed, not taken
  steps:
    - {claims: [{id: a, text: DINGO9 is in debt, subject: dingo9, source: me, quality: MODEL_INFERENCE}], as: AGENT}
    - claims: [{id: a, text: The build is green, source: ci}]
    - eraseSubject: {subject: dingo9}
      expect: {changes: {totalCount: 0}, echoes: {nodes: [{id: a}]}}
    - erase: {ids: [a]}
    - nowhere: dingo9

- name: one claim, and then the echoes that it listed
  steps:
    - claims:
        - {id: a, text: NUMBAT5 is ill, source: [probe, mail], excerpt: NUMBAT5}
        - {id: b, text: NUMBAT5 needs cover, requires: [a]}
        - {id: c, text: Book NUMBAT5, unless: [a]}
        - {id: rival, source: probe}
        - {id: quiet, source: probe}
    - recordConflict: {claims: [a, rival, quiet]}
      expect: {conflict: {id: !keep conflict}}
    - resolveConflict: {id: $conflict, loser: rival, reason: NUMBAT5 said so}
    - erase: {ids: [a]}
      expect: {echoes: {nodes: !any [{id: b}, {id: c}, {id: rival}]}}
    - erase: {ids: [b, c, rival]}
    - nowhere: numbat5
    - truth: {quiet: SUPPORTED}
    - {erase: {ids: [nothing]}, error: NOT_FOUND}
    - {source: {name: probe}, expect: {id: !keep source}}
    - {erase: {ids: [$source]}, error: BAD_INPUT eraseSource}

- name: an erased value stops superseding, and its text can be stated afresh
  steps:
    - declarePredicate: {predicate: is, singleValued: true}
    - claims: [{id: old, triple: [db, is, up], source: probe}]
    - claims: [{text: Down, triple: [db, is, down], source: page}]
    - eraseSource: {source: page}
    - truth: {old: SUPPORTED}
    - claims: [{text: Down, triple: [db, is, down], source: page}]
      expect: {beliefs: [{erased: false, truth: SUPPORTED}]}
    - truth: {old: SUPERSEDED}

- name: a thread, an agent and a namespace
  steps:
    - claims: [{id: space, text: BILBY0, source: probe, excerpt: BILBY0}]
    - {claims: [{id: ann, text: BILBY1, requires: [space], label: BILBY1}], in: {agent: ann}}
    - {claims: [{id: "t{n}", text: "BILBY2{n}", source: probe, excerpt: "BILBY2{n}"}], in: {agent: ann, thread: "t{n}"}, times: 2}
    - {decide: {decision: {question: BILBY20, choice: BILBY20, reliesOn: [space]}}, in: {agent: ann, thread: t0}}
    - {claims: [{id: bob, source: probe}], in: {agent: bob, thread: t0}}
    - quarantineSource: {source: page, reason: BILBY3}
    - {eraseThread: {thread: t0}, error: NOT_FOUND agent}
    - {eraseThread: {agent: ann, thread: t0}, expect: {beliefs: [{id: t0}]}}
    - nowhere: bilby20
    - eraseAgent: {agent: ann}
    - nowhere: bilby1
    - nowhere: bilby2
    - {beliefs: {layers: [ALL], filter: {erased: false}}, expect: {nodes: [{id: space}, {id: bob}]}}
    - {eraseNamespace: {}, expect: {seq: !keep last}}
    - nowhere: bilby
    - lines: []
    - {eraseNamespace: {}, expect: {seq: $last}}
    - {source: {name: page}, expect: {quarantined: true}}
