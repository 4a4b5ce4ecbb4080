// Lists that grow on request. One keeps its length when it is read again, or when the reader comes back to it.

import { current, refresh } from "./route.js";

const LARGEST_PAGE = 1000;
const lengths = new Map();

/** How many rows of a list are wanted, and how to ask for more. */
function extent(list, step) {
  const { ns, id, name } = current().params;
  const key = JSON.stringify([list, ns, id, name]);
  const wanted = lengths.get(key) ?? step;
  function grow() {
    lengths.set(key, wanted * 2);
    refresh();
  }
  return { wanted, grow };
}

/** Runs a query with the alias `page`, at its root or under `of`. Gives that page, with all the wanted rows. */
export async function paged(place, query, variables = {}, step = 50) {
  const { wanted, grow } = extent(query, step);
  const nodes = [];
  let page;
  do {
    const first = Math.min(wanted - nodes.length, LARGEST_PAGE);
    const data = await place.ask(query, { ...variables, first, after: page?.pageInfo.endCursor });
    page = data.page ?? data.of.page;
    nodes.push(...page.nodes);
  } while (page.pageInfo.hasNextPage && nodes.length < wanted);
  return { ...page, nodes, grow };
}

/** For the lists of one computed answer, which are read whole each time: their length, and how to grow it. */
export function together(query, step) {
  const { wanted, grow } = extent(query, step);
  return { first: Math.min(wanted, LARGEST_PAGE), grow: wanted < LARGEST_PAGE && grow };
}
