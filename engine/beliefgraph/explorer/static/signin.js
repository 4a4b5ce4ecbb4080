// Finds a working key: from a ticket in the link, from this tab or another, or from a form.

import { accepted, post, Refusal, request } from "./api.js";
import { fill, h } from "./dom.js";
import { brand } from "./frame.js";
import { currentKey, dropKey, keepKey, keyFromAnotherTab } from "./key.js";
import { current, replace } from "./route.js";

function sendable(secret) {
  if (/^[\x20-\x7e]+$/.test(secret)) return secret;
  throw new Refusal("That is not a key: it has characters that no key has.", "UNAUTHENTICATED");
}

async function tryKey(key) {
  const { me } = await request("{ me { id name role agent user clearance } }", {}, sendable(key));
  keepKey(key);
  return me;
}

function form(problem) {
  return new Promise((resolve) => {
    const input = h("input", { id: "key", type: "password", autocomplete: "off", required: true });
    const alert = h("p.problem", { role: "alert" }, problem);
    async function onsubmit(event) {
      event.preventDefault();
      try {
        resolve(await tryKey(input.value.trim()));
      } catch (error) {
        fill(alert, error.message);
      }
    }
    fill(
      document.body,
      h(
        "form.signin.card",
        { onsubmit },
        brand(),
        h("h1", "Sign in"),
        h(
          "p.muted",
          "Run ",
          h("code", "beliefgraph open"),
          " in a terminal, or paste a key. It is kept until the tab closes.",
        ),
        h("label", { for: "key" }, "API key"),
        input,
        alert,
        h("button.primary", "Sign in"),
      ),
    );
    input.focus();
  });
}

/** Resolves, once there is a key that works, with what that key is. */
export async function signIn() {
  const { ticket } = current().params;
  let problem;
  if (ticket) {
    replace({ ticket: null });
    try {
      return await tryKey(accepted(await post("tickets/redeem", {}, sendable(ticket))).key);
    } catch (error) {
      problem = error.message;
    }
  }
  const key = currentKey() ?? (await keyFromAnotherTab());
  try {
    if (key) return await tryKey(key);
  } catch (error) {
    if (error.code === "UNAUTHENTICATED") dropKey();
    problem = error.message;
  }
  return form(problem);
}
