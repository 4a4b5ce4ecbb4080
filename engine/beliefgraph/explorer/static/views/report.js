// Saves the auditor's report. It is a file, since this page's policy would strip a report's own styles.

import { request } from "../api.js";
import { h } from "../dom.js";
import { announce } from "../parts.js";
import { HERE, PLACE } from "../selections.js";

const FORMS = { html: ["html", "text/html"], text: ["md", "text/markdown"] };

export function reportButtons(place, id) {
  async function save(form) {
    const [suffix, type] = FORMS[form];
    const { scope, layers, past, seq } = place;
    const query = `query(${PLACE}, $id: ID!) { report(${HERE}, id: $id) { ${form} } }`;
    const { report } = await request(query, { scope, layers, asOf: past ? { seq } : null, id });
    const address = URL.createObjectURL(new Blob([report[form]], { type }));
    h("a", { href: address, download: `report-${id}.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
  const button = (form, label) =>
    h("button", { onclick: () => save(form).catch((error) => announce(error.message)) }, label);
  return [button("html", "Save the report"), button("text", "As Markdown")];
}
