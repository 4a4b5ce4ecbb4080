- name: the default table
  steps:
    - claims:
        - {id: sound, source: probe}
        - {id: weak, source: page, quality: EXTERNAL_DOCUMENT}
        - {id: stale, source: probe, observedAt: !in -5000, halfLifeSeconds: 3600}
        - {id: flagged, source: probe}
        - {id: tainted, requires: [flagged]}
        - {id: fallen}
    - {setSecurity: {id: flagged, security: SUSPICIOUS}, as: AGENT}
    - decide: {decision: {id: d0, question: Q, choice: C, reliesOn: [sound]}}
    - decide: {decision: {id: d1, question: Q, choice: C, reliesOn: []}}
    - decide: {decision: {id: d2, question: Q, choice: C, reliesOn: [sound, weak]}}
    - decide: {decision: {id: d3, question: Q, choice: C, reliesOn: [stale]}}
    - decide: {decision: {id: d4, question: Q, choice: C, reliesOn: [tainted]}}
    - decide: {decision: {id: d5, question: Q, choice: C, reliesOn: [sound, fallen]}}
    - {proposeAction: {action: {tool: r, intent: Do, decision: "d{n}", reversibility: REVERSIBLE}}, times: 6}
    - {proposeAction: {action: {tool: c, intent: Do, decision: "d{n}", reversibility: COMPENSABLE}}, times: 6}
    - {proposeAction: {action: {tool: i, id: "i{n}", intent: Do, decision: "d{n}", reversibility: IRREVERSIBLE}}, times: 6}
    - actions: {filter: {tool: r}}
      expect: &allowed
        nodes: [{verdict: ALLOW}, {verdict: ALLOW}, {verdict: ALLOW}, {verdict: ALLOW}, {verdict: ALLOW}, {verdict: DENY}]
    - actions: {filter: {tool: c}}
      expect:
        nodes:
          - {verdict: ALLOW, reasons: []}
          - {verdict: HOLD, reasons: [!has no belief]}
          - {verdict: HOLD, reasons: [!has [unverified, weak is so]]}
          - {verdict: HOLD, reasons: [!has [stale is so]]}
          - {verdict: HOLD, reasons: [!has [suspicious, tainted is so]]}
          - {verdict: DENY, reasons: [!has [undermined, fallen is so]]}
    - actions: {filter: {tool: i, verdict: [HOLD]}}
      expect: {totalCount: 5}
    - {pendingApprovals: {}, expect: {totalCount: 9}}
    - {approveAction: {id: "i{n}"}, times: 6}
    - {actions: {filter: {tool: i}}, expect: *allowed}
    - {pendingApprovals: {}, expect: {totalCount: 4}}
    - {actions: {filter: {decision: d5, status: [APPROVED]}}, expect: {nodes: [{id: i5}]}}
    - {decisions: {filter: {reliesOn: sound, undermined: false}}, expect: {nodes: [{id: d0}, {id: d2}]}}

- name: an action is proposed, approved, started once and finished once
  steps:
    - claims: [{id: a, source: probe}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - {proposeAction: {action: {id: "act{n}", intent: Do, decision: d, reversibility: IRREVERSIBLE}}, times: 2}
    - {proposeAction: {action: {id: act0, intent: Do, decision: d, reversibility: IRREVERSIBLE}}, expect: {seq: 3}}
    - {proposeAction: {action: {id: act0, intent: Undo, decision: d, reversibility: IRREVERSIBLE}}, error: CONFLICT}
    - {proposeAction: {action: {id: a, intent: Do, decision: d, reversibility: IRREVERSIBLE}}, error: CONFLICT}
    - {proposeAction: {action: {intent: Do, decision: a, reversibility: IRREVERSIBLE}}, error: NOT_FOUND decision}
    - {approveAction: {id: act0, reason: checked}, expect: {reviewedBy: owner}}
    - {startAction: {id: act1}, expect: {status: PROPOSED, verdict: HOLD}}
    - {recordOutcome: {action: act0, result: SUCCESS}, error: CONFLICT started}
    - {startAction: {id: act0, options: {dryRun: true}}, expect: {status: STARTED}}
    - {startAction: {id: act0, options: {idempotencyKey: go}}, expect: {status: STARTED}, times: 2}
    - {startAction: {id: act0}, error: CONFLICT already}
    - {rejectAction: {id: act0}, error: CONFLICT}
    - {recordOutcome: {action: act0, result: UNKNOWN}, as: HARNESS}
    - {recordOutcome: {action: act0, result: FAILURE, detail: disk full}, as: HARNESS, times: 2}
    - {recordOutcome: {action: act0, result: FAILURE, detail: no route}, error: CONFLICT}
    - {recordOutcome: {action: act0, result: SUCCESS}, error: CONFLICT}
    - action: {id: act0}
      expect: {status: FINISHED, result: FAILURE, outcomes: [{result: UNKNOWN}, {result: FAILURE, detail: disk full}]}
    - {rejectAction: {id: act1, reason: too risky}, expect: {status: REJECTED, verdict: DENY}}
    - {approveAction: {id: act1}, error: CONFLICT rejected}
    - {startAction: {id: act1}, expect: {status: REJECTED, verdict: DENY}}

- name: a decision is undermined by losing SUPPORTED, and not by never having had it
  steps:
    - claims: [{id: a, source: probe}, {id: a, source: page, quality: EXTERNAL_DOCUMENT}]
    - decide: {decision: {id: before, question: Q, choice: C, reliesOn: [a]}}
    - proposeAction: {action: {id: act, intent: Do, decision: before, reversibility: REVERSIBLE}}
    - quarantineSource: {source: probe}
    - decide: {decision: {id: after, question: Q, choice: C, reliesOn: [a]}}
    - {decisions: {}, expect: {nodes: [{undermined: true}, {undermined: false}]}}
    - {action: {id: act}, expect: {verdict: DENY, reasons: [!has [a is so, UNVERIFIED]]}}
    - {action: {id: act, asOf: {seq: 3}}, expect: {verdict: ALLOW}}

- name: a precondition must hold at the start
  steps:
    - claims: [{id: a, source: probe}, {id: window}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - proposeAction: {action: {id: act, intent: Do, decision: d, reversibility: REVERSIBLE, preconditions: [window]}}
      expect: {verdict: DENY, reasons: [!has [precondition, window is so]], decision: {undermined: false}}
    - claims: [{id: window, source: calendar}]
    - {startAction: {id: act}, expect: {status: STARTED}}

- name: a caller can only tighten a tool's declared reversibility
  steps:
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: []}}
    - proposeAction: {action: {id: early, tool: rm, intent: Do, decision: d, reversibility: REVERSIBLE}}
      expect: {verdict: ALLOW}
    - {declareTool: {tool: rm, reversibility: IRREVERSIBLE}, as: HARNESS}
    - {declareTool: {tool: ls, reversibility: REVERSIBLE}, as: HARNESS}
    - {startAction: {id: early}, expect: {verdict: HOLD, reversibility: IRREVERSIBLE, statedReversibility: REVERSIBLE}}
    - proposeAction: {action: {tool: ls, intent: Do, decision: d, reversibility: REVERSIBLE}}
      expect: {verdict: ALLOW}
    - proposeAction: {action: {tool: ls, intent: Do, decision: d, reversibility: IRREVERSIBLE}}
      expect: {verdict: HOLD}
    - proposeAction: {action: {tool: RM, intent: Do, decision: d, reversibility: REVERSIBLE}}
      expect: {verdict: HOLD, reversibility: COMPENSABLE}
    - proposeAction: {action: {id: bare, intent: Do, decision: d, reversibility: REVERSIBLE}}
      expect: {verdict: HOLD, reversibility: COMPENSABLE}
    - {declareTool: {tool: "*", reversibility: REVERSIBLE}, expect: {reversibility: COMPENSABLE}}
    - declareTool: {tool: "*", reversibility: IRREVERSIBLE}
    - {action: {id: bare}, expect: {reversibility: IRREVERSIBLE}}

- name: policies tighten the gate, for waiting actions too
  steps:
    - claims: [{id: a, source: page, quality: EXTERNAL_DOCUMENT}]
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: [a]}}
    - proposeAction: {action: {id: mail, tool: mail, intent: Do, decision: d, reversibility: REVERSIBLE, blastRadius: PROJECT}}
    - proposeAction: {action: {id: ls, tool: ls, intent: Do, decision: d, reversibility: REVERSIBLE}}
    - setPolicy: {tool: mail, supportedOnly: true}
    - {actions: {}, expect: {nodes: [{verdict: HOLD, reasons: [!has unverified]}, {verdict: ALLOW}]}}
    - setPolicy: {tool: mail, minConfidence: 0.7}
    - {action: {id: mail}, expect: {verdict: HOLD, reasons: [!has [confidence, a is so]]}}
    - setPolicy: {tool: mail, minConfidence: 0.5, maxBlastRadius: PROJECT}
    - {action: {id: mail}, expect: {verdict: ALLOW}}
    - setPolicy: {tool: "*", maxBlastRadius: PROJECT}
    - {actions: {}, expect: {nodes: [{verdict: ALLOW}, {verdict: HOLD, reasons: [!has blast radius]}]}}
    - setPolicy: {tool: mail, leastVerdict: HOLD}
    - {startAction: {id: mail}, expect: {verdict: HOLD}}
    - {approveAction: {id: mail}, expect: {verdict: ALLOW}}
    - setPolicy: {tool: mail, leastVerdict: DENY}
    - {startAction: {id: mail}, expect: {verdict: DENY, reasons: [!has policy]}}
    - {setPolicy: {tool: mail, minConfidence: 2}, error: BAD_INPUT}

- name: deadlines and approvals run out by the clock
  steps:
    - decide: {decision: {id: d, question: Q, choice: C, reliesOn: []}}
    - {proposeAction: {action: {intent: Do, decision: d, reversibility: IRREVERSIBLE, deadline: !in -1}}, error: BAD_INPUT passed}
    - proposeAction: {action: {id: "a{n}", intent: Do, decision: d, reversibility: IRREVERSIBLE, deadline: !in 2000}}
      times: 3
    - {approveAction: {id: a0, until: !in -1}, error: BAD_INPUT}
    - {approveAction: {id: "a{n}", until: !in 1000}, times: 2}
    - startAction: {id: a0}
    - wait: 1500
    - {startAction: {id: a1}, expect: {status: PROPOSED, verdict: HOLD, reviewedBy: null}}
    - approveAction: {id: a1}
    - wait: 1000
    - {actions: {}, expect: {nodes: [{status: STARTED}, {status: REJECTED, verdict: DENY}, {status: REJECTED}]}}
    - {revisions: {target: a2}, expect: {nodes: [{actor: owner}, {actor: clock, event: its deadline passed}]}}
    - {pendingApprovals: {}, expect: {totalCount: 0}}
