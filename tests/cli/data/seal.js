// Writes entries whose findings are seeded random JSON, sealed as JavaScript reads and spells it.
const { createHash } = require("crypto");
const { writeFileSync } = require("fs");

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (choices) => choices[below(choices.length)];
const several = (make) => Array.from({ length: below(5) }, make);

const pieces = ["a", "B", "1", "10", "é", "🚀", "\uffff", "\\ud83d", "\\uDE80", "\\u0000", "\\u001F", "\\u007f", "\\n", "\\/", '\\"', "\\\\", "\\u0061"];
const string = () => `"${several(() => pick(pieces)).join("")}"`;
const number = () =>
  pick(["", "-"]) + pick(["0", "1", "9007199254740993", `${below(1e9)}`]) + pick(["", ".0", `.${below(1e9)}`]) +
  pick(["", "", "e21", "E+20", "e-6", "e-7", `e${below(800) - 400}`]);
const object = (depth) => {
  const keys = new Map(several(string).map((key) => [JSON.parse(key), key]));
  return `{ ${[...keys.values()].map((key) => `${key} : ${value(depth)}`).join(",")}}`;
};
const value = (depth) =>
  pick([string, number, () => pick(["true", "false", "null"]), ...(depth < 4 ? [object, object, list] : [])])(depth + 1);
const list = (depth) => `[${several(() => value(depth)).join(" ,")}]`;

const canonical = (it) => {
  if (Array.isArray(it)) return `[${it.map(canonical)}]`;
  if (it === null || typeof it !== "object") return JSON.stringify(it);
  return `{${Object.keys(it).sort().map((key) => `${JSON.stringify(key)}:${canonical(it[key])}`)}}`;
};

for (let count = 0; count < 2000; count++) {
  const members = `"kind":"review","schemaVersion":1e0,"from":${string()},"to":"a","target":"b","verdict":"APPROVED",
    "findings":${list(0)},"createdAt":${number()}`;
  const hex = createHash("sha256").update(canonical(JSON.parse(`{${members}}`))).digest("hex");
  writeFileSync(`${count}.json`, `{${members},"id":"ldg-${hex.slice(0, 16)}","digest":"sha256:${hex}"}`);
}
