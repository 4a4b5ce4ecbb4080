// The pieces of GraphQL that views share.

export const PLACE = "$scope: Scope!, $layers: [LayerChoice!], $asOf: AsOf";
export const HERE = "scope: $scope, layers: $layers, asOf: $asOf";
export const PAGING = "$first: Int!, $after: String";
export const PAGED = "first: $first, after: $after";
export const PAGE = "totalCount pageInfo { hasNextPage endCursor }";

export const LAYER = "scope { namespace agent user thread }";
export const BELIEF =
  "id text truth holds freshness security retrieval disputed outdated closed speaker saidAt";
export const EVIDENCE = "id source quality stance excerpt observedAt withdrawn counts freshness";
export const DECISION = "id question choice undermined movedOn acknowledged";
export const ACTION = "id intent tool status verdict result reversibility";
export const LINK = `id quality method withdrawn ${LAYER}`;
export const NODE = `id kind label
  belief { truth holds freshness security retrieval disputed outdated closed }
  evidence { source quality stance withdrawn counts }
  warrant { ${LINK} valid }
  conflict { kind open withdrawn }
  source { name quarantined erased }
  decision { undermined movedOn acknowledged }
  action { status verdict result }`;

/** A query for `paged`, of one list of one record. */
export const listOf = (root, field, selection) => `query(${PLACE}, ${PAGING}, $id: ID!) {
  of: ${root}(${HERE}, id: $id) { page: ${field}(${PAGED}) { ${PAGE} nodes { ${selection} } } }
}`;
