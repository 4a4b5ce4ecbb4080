// Writes src/generated.ts: the clients' shared operations, and their types from the schema.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as operationTypes from "@graphql-codegen/typescript-operations";
import { concatAST, parse, print, separateOperations, stripIgnoredCharacters } from "graphql";

const at = (path) => new URL(path, import.meta.url);
const read = (path) => parse(readFileSync(at(path), "utf8"));
const fragments = readdirSync(at("../operations/fragments")).map((file) =>
  read(`../operations/fragments/${file}`),
);

const operations = readdirSync(at("../operations")).flatMap((file) => {
  const key = /^client_(\w+)\.graphql$/.exec(file)?.[1];
  if (!key) return [];
  const [document] = Object.values(
    separateOperations(concatAST([read(`../operations/${file}`), ...fragments])),
  );
  const { name, operation } = document.definitions.find((part) => part.kind === "OperationDefinition");
  return [{ key, document, type: name.value + operation[0].toUpperCase() + operation.slice(1) }];
});
const definitions = new Map(
  operations.flatMap(({ document }) => document.definitions.map((d) => [d.kind + d.name.value, d])),
);

const types = await codegen({
  filename: "generated.ts",
  schema: read("../schema.graphql"),
  documents: [{ document: { kind: "Document", definitions: [...definitions.values()] } }],
  plugins: [{ operationTypes: {} }],
  pluginMap: { operationTypes },
  config: { scalars: { ID: "string", DateTime: "string", JSON: "unknown" }, arrayInputCoercion: false },
});
const typed = operations.map(({ key, type }) => `  ${key}: { variables: ${type}Variables; data: ${type} };`);
const texts = operations.map(({ key, document }) => [key, stripIgnoredCharacters(print(document))]);
writeFileSync(
  at("src/generated.ts"),
  `${types}
export interface Operations {
${typed.join("\n")}
}

export const documents: Record<keyof Operations, string> = ${JSON.stringify(Object.fromEntries(texts), null, 2)};
`,
);
