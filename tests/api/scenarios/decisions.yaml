- name: a slice warns of an undermined decision until it is acknowledged
  keys: {other: {role: AGENT}}
  steps:
    - claims: [{id: a, source: probe}, {id: b, source: probe}]
    - {decide: {decision: {id: d, question: Q, choice: Ship it, reliesOn: [a, b]}}, as: AGENT}
    - proposeAction: {action: {id: "act{n}", intent: Do, decision: d, reversibility: REVERSIBLE}}
    - {acknowledgeDecision: {id: d}, error: CONFLICT not undermined}
    - startAction: {id: act0}
    - recordOutcome: {action: act0, result: SUCCESS}
    - retract: {id: a}
    - lines: ["warning :: decision d is undermined: Ship it", "claim :: b is so"]
    - {acknowledgeDecision: {id: d}, as: other, error: FORBIDDEN}
    - {acknowledgeDecision: {id: d, reason: replanned}, as: AGENT, expect: {undermined: true, acknowledged: true}}
    - lines: ["claim :: b is so"]
    - proposeAction: {action: {intent: Do, decision: d, reversibility: REVERSIBLE}}
      expect: {verdict: DENY}
    - retract: {id: b}
    - lines: ["warning :: decision d is undermined: Ship it"]

- name: where the world only moved on, the warning ends with the actions
  steps:
    - declarePredicate: {predicate: is, singleValued: true}
    - claims: [{id: down, triple: [db, is, down], source: probe}, {id: outage, requires: [down]}]
    - decide: {decision: {id: d, question: Q, choice: Restart, reliesOn: [outage]}}
    - proposeAction: {action: {id: act, intent: Restart, decision: d, reversibility: REVERSIBLE}}
    - startAction: {id: act}
    - claims: [{id: up, triple: [db, is, up], source: probe}]
      expect: {undermined: {nodes: [{id: d, movedOn: true}]}}
    - lines: ["warning :: decision d is undermined: Restart", "claim :: up is so"]
    - recordOutcome: {action: act, result: SUCCESS}
    - lines: ["claim :: up is so"]
    - retract: {id: outage}
    - lines: ["warning :: decision d is undermined: Restart", "claim :: up is so"]

- name: a premise that had only been superseded turns out wrong
  steps:
    - declarePredicate: {predicate: is, singleValued: true}
    - claims: [{id: down, triple: [db, is, down], source: probe}]
    - decide: {decision: {id: d, question: Q, choice: Restart, reliesOn: [down]}}
    - claims: [{id: up, triple: [db, is, up], source: probe}]
    - {decision: {id: d}, expect: {movedOn: true}}
    - retract: {id: down}
    - {decision: {id: d}, expect: {undermined: true, movedOn: false}}

- name: expiry undermines in a commit of the clock's
  steps:
    - claims: [{id: a, source: probe, halfLifeSeconds: 1000}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - proposeAction: {action: {id: act, intent: Do, decision: d, reversibility: COMPENSABLE}}
      expect: {verdict: ALLOW}
    - wait: 1500
    - {startAction: {id: act, options: {expectedSeq: 3}}, expect: {verdict: HOLD}}
    - wait: 1000
    - {startAction: {id: act}, expect: {verdict: DENY, reasons: [!has expired], decision: {movedOn: true}}}

- name: a decision keeps its options and the exact slice that the decider could see
  keys: {internal: {role: READER}}
  steps:
    - claims: [{id: a, source: probe}, {id: b, source: page, quality: EXTERNAL_DOCUMENT}, {id: s, source: probe, sensitivity: SECRET}]
    - {slice: {}, expect: {text: !keep seen, seq: !keep then}}
    - claims: [{id: b, source: probe}, {id: c, source: probe}]
    - decide: {decision: {id: d, question: Q, choice: C, options: [C, D], rationale: R, reliesOn: [a], slice: {seq: $then}}}
    - retract: {id: a}
    - {decision: {id: d}, expect: {options: [C, D], rationale: R, slice: {text: $seen, seq: $then}}}
    - {decision: {id: d}, as: internal, expect: {slice: {text: "claim :: a is so\nclaim :: b is so (unverified)"}}}
    - {decide: {decision: {id: d, question: Q, choice: D, reliesOn: [a]}}, error: CONFLICT}
    - {decide: {decision: {question: Q, choice: D, reliesOn: [nothing]}}, error: NOT_FOUND}

- name: exposure is what rested on a source at the time
  steps:
    - claims:
        - {id: only, source: page}
        - {id: both, source: [page, probe]}
        - {id: later, source: probe}
        - {id: conclusion, requires: [only]}
      expect: {beliefs: [{id: only}, {id: both}, {id: later}, {warrants: {nodes: [{id: !keep warrant}]}}]}
    - decide: {decision: {id: d0, question: Q, choice: C, reliesOn: [conclusion]}}
    - decide: {decision: {id: d1, question: Q, choice: C, reliesOn: [both]}}
    - decide: {decision: {id: d2, question: Q, choice: C, reliesOn: [later]}}
    - claims: [{id: later, source: page}, {id: conclusion, source: probe}]
    - withdraw: {id: $warrant}
    - decide: {decision: {id: d3, question: Q, choice: C, reliesOn: [conclusion]}}
    - {proposeAction: {action: {id: "a{n}", intent: Do, decision: "d{n}", reversibility: REVERSIBLE}}, times: 4}
    - wait: 1000
    - startAction: {id: a1}
    - exposure: {source: page}
      expect: &exposed
        nodes:
          - {action: {id: a0}, onlySupport: true, path: [{id: conclusion}, {id: only}, {kind: EVIDENCE}]}
          - {action: {id: a1}, onlySupport: false, path: [{id: both}, {kind: EVIDENCE}]}
    - {exposure: {source: page, from: !in -500}, expect: {nodes: [{action: {id: a1}}]}}
    - {exposure: {source: page, to: !in -500}, expect: {nodes: [{action: {id: a0}}]}}
    - {exposure: {source: page, from: !in 0, to: !in -500}, error: BAD_INPUT}
    - {exposure: {source: nowhere}, error: NOT_FOUND}
    - quarantineSource: {source: page}
    - {exposure: {source: page}, expect: *exposed}
    - eraseSource: {source: page}
    - {exposure: {source: page}, expect: *exposed}

- name: exposure includes a source that brought down an exception or an opponent
  steps:
    - claims:
        - {id: freeze, source: wiki, quality: EXTERNAL_DOCUMENT}
        - {id: deploy, unless: [freeze]}
        - {id: risky, source: wiki, quality: EXTERNAL_DOCUMENT}
        - {id: safe, source: wiki, quality: EXTERNAL_DOCUMENT}
    - recordConflict: {claims: [risky, safe]}
    - claims:
        - {id: freeze, source: poisoned, stance: CONTRADICTS}
        - {id: risky, source: poisoned, stance: CONTRADICTS}
    - decide: {decision: {id: d0, question: Q, choice: C, reliesOn: [deploy]}}
    - decide: {decision: {id: d1, question: Q, choice: C, reliesOn: [safe]}}
    - {proposeAction: {action: {id: "a{n}", intent: Do, decision: "d{n}", reversibility: REVERSIBLE}}, times: 2}
    - exposure: {source: poisoned}
      expect:
        nodes:
          - {onlySupport: true, path: [{id: deploy}, {id: freeze}, {kind: EVIDENCE}]}
          - {onlySupport: true, path: [{id: safe}, {kind: CONFLICT}, {id: risky}, {kind: EVIDENCE}]}

- name: with no slice given, a decision shows what it relied on and says so
  steps:
    - claims: [{id: a, source: probe}, {id: trivia, source: probe}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - decide: {decision: {id: e, question: Q, choice: C, reliesOn: [a], slice: {}}}
    - retract: {id: a}
    - decision: {id: d}
      expect:
        sliceRecorded: false
        slice: {text: "warning :: no slice was recorded; these are the beliefs that it relied on\nclaim :: a is so"}
    - {decision: {id: e}, expect: {sliceRecorded: true, slice: {text: "claim :: trivia is so\nclaim :: a is so"}}}
