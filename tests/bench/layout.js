// Our layered layout, natively, against dagre and ELK in Node. All get every edge: no value becomes a stub.

import fs from "node:fs";
import path from "node:path";
import { SCRATCH } from "../browser/fixtures.js";
import { attempt, LAB, model, output, webPeer } from "./lab.js";

/** As the peers are judged: points where the routes of two edges with no common end cross. */
function countCrossings(routes, edges) {
  const pieces = routes.flatMap((points, index) =>
    points.slice(1).map((q, at) => ({ ends: edges[index], p: points[at], q })),
  );
  const side = ({ p, q }, [x, y]) => (q[0] - p[0]) * (y - p[1]) > (q[1] - p[1]) * (x - p[0]);
  const parts = (a, b) => side(a, b.p) !== side(a, b.q);
  let [active, count] = [[], 0];
  for (const piece of pieces.sort((a, b) => a.p[1] - b.p[1])) {
    active = active.filter(({ q }) => q[1] >= piece.p[1]);
    count += active.filter(
      (other) => parts(other, piece) && parts(piece, other) && !other.ends.some((end) => piece.ends.includes(end)),
    ).length;
    active.push(piece);
  }
  return count;
}

export async function* layout() {
  const arrange = path.join(path.dirname(process.env.STEPDOWN), "examples/arrange");
  const file = path.join(SCRATCH, "graph.json");
  const generated = ["resnet", "transformer"].flatMap((kind) =>
    ["200", "1000"].map((size) => [`${kind} ${size}`, kind, size]),
  );
  for (const [on, ...recipe] of [...generated, ["minilm", "mlir", model("minilm", ["model.mlir"])]]) {
    const graph = output(process.execPath, [path.join(LAB, "web/gen-graph.mjs"), ...recipe]);
    fs.writeFileSync(file, graph);
    const runs = Array.from({ length: 3 }, () => JSON.parse(output(arrange, [], graph)));
    const crossings = countCrossings(runs[0].routes, JSON.parse(graph).edges);
    for (const peer of ["dagre", "elk"]) {
      yield* await attempt("layout", on, () => {
        const theirs = webPeer("layout.mjs", file, "--engines", peer, "--runs", "1");
        if (theirs.error) throw new Error(`${peer}: ${theirs.error}`);
        return [
          { ours: Math.min(...runs.map(({ ms }) => ms)), peer, theirs: theirs.ms },
          { what: "layout crossings", ours: crossings, peer, theirs: theirs.crossings, unit: "crossings" },
        ];
      });
    }
  }
}
