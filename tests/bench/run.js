// Every benchmark beside its peer, as ratios, worst first. `cargo xtask bench [GROUP...]` runs it.

import { api, cli, onnx, page, memory, quantize, readers, tensorflow } from "./convert.js";
import { graphs } from "./graphs.js";
import { kernels } from "./kernels.js";
import { prepareLab } from "./lab.js";
import { layout } from "./layout.js";
import { history, running } from "./questions.js";
import { download, growth, large, tab } from "./sizes.js";
import { picture, scale } from "./viewer.js";

/** Each yields rows: `{ what, on, ours, peer, theirs, unit }`, where less is better. */
const GROUPS = {
  cli,
  onnx,
  tensorflow,
  page,
  api,
  graphs,
  kernels,
  running,
  history,
  picture,
  layout,
  scale,
  readers,
  memory,
  quantize,
  download,
  growth,
  tab,
  large,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = chosen.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) {
  console.error(`error: there is no group ${unknown}; the groups are ${Object.keys(GROUPS).join(", ")}`);
  process.exit(2);
}

const ratio = ({ ours, theirs }) => (ours === theirs ? 1 : theirs / ours);
const figure = (value) => String(Number(value.toPrecision(3)));

function print(rows) {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, at) => (at ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
        .join("  ")
        .trimEnd(),
    );
}

prepareLab();
const [rows, failures] = [[], []];
for (const name of chosen) {
  for await (const row of GROUPS[name]()) {
    console.error(`${row.what}, ${row.on}: ${row.failure ?? `${figure(ratio(row))}x`}`);
    (row.failure ? failures : rows).push(row);
  }
}

rows.sort((a, b) => ratio(a) - ratio(b));
console.log("\nThe peer's figure divided by ours, worst first. Above 1x, stepdown is ahead.\n");
print(
  rows.map((row) => [
    `${figure(ratio(row))}x`,
    row.what,
    row.on,
    `${figure(row.ours)} ${row.unit}`,
    `${row.peer} ${figure(row.theirs)} ${row.unit}`,
  ]),
);

const series = [...new Set(rows.map(({ what, peer }) => `${what}, against ${peer}`))].map((name) => {
  const ratios = rows.filter(({ what, peer }) => `${what}, against ${peer}` === name).map(ratio);
  return {
    name,
    count: ratios.length,
    mean: Math.exp(ratios.reduce((sum, value) => sum + Math.log(value), 0) / ratios.length),
  };
});
if (series.some(({ count }) => count > 1)) console.log("\nGeometric means\n");
print(
  series
    .filter(({ count }) => count > 1)
    .sort((a, b) => a.mean - b.mean)
    .map(({ name, count, mean }) => [`${figure(mean)}x`, name, `${count} inputs`]),
);

if (failures.length > 0) console.log("\nNot compared\n");
print(failures.map(({ what, on, failure }) => ["", what, on, failure]));
