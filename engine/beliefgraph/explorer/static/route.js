// Everything that a page shows is in its address, as `#/view?name=value`, so any view can be linked to.

// These follow the reader from view to view.
const CARRIED = ["ns", "layer", "agent", "user", "thread", "at"];

export const NO_LAYER = { layer: null, agent: null, user: null, thread: null };

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view: view || "inbox", params: Object.fromEntries(new URLSearchParams(query)) };
}

function address(view, params) {
  const query = new URLSearchParams(
    Object.entries(params).filter(([, value]) => value != null && value !== ""),
  );
  return `#/${view}${query.size ? `?${query}` : ""}`;
}

export function href(view, params = {}) {
  const now = current().params;
  return address(view, { ...Object.fromEntries(CARRIED.map((name) => [name, now[name]])), ...params });
}

export const recordHref = (id) => href("record", { id });

/** The address of this view with some parameters changed. Null removes one. */
export function changed(params) {
  const now = current();
  return address(now.view, { ...now.params, ...params });
}

/** Changes parameters, with no step in the browser's history. */
export const replace = (params) => history.replaceState(null, "", changed(params));

/** Changes parameters likewise, and shows the result. */
export function adjust(params) {
  replace(params);
  refresh();
}

export const refresh = () => dispatchEvent(new Event("refresh"));

export function go(target) {
  if (location.hash === target) refresh();
  else location.hash = target;
}
