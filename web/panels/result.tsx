// What the converted model is made of.

import type { Port, Report } from "stepdown";
import { formatBytes, formatCount, plural } from "../format";
import { Facts, Section } from "../widgets/controls";

const MAX_PORTS = 8;

export function Result({ report: { bytes, result_ops, signatures, targets } }: { report: Report }) {
  const row = ({ name, shape, element }: Port): [string, string] => [name, `${shape.join("×")} ${element}`];
  const [first] = signatures;
  return (
    <>
      <small>After the last step</small>
      <h2>Result</h2>
      <p>
        {plural(result_ops, "LiteRT operator")} in {formatBytes(bytes ?? 0)}
        {signatures.length > 1 && `, with ${signatures.length} signatures`}.
        {targets && ` Activations take ${formatBytes(targets.peak_activation_bytes)} at most.`}
      </p>
      {first && <Facts rows={[first.inputs, first.outputs].flatMap((ports) => ports.slice(0, MAX_PORTS).map(row))} />}
    </>
  );
}

export function Operators({ report }: { report: Report }) {
  const counts = Object.entries(report.operators).sort((a, b) => b[1] - a[1]);
  const most = counts[0]?.[1] ?? 1;
  return (
    <Section title="Operators">
      {counts.map(([name, count]) => (
        <div key={name} class="operator" style={{ "--share": `${(100 * count) / most}%` }}>
          <span>{name.replace("tfl.", "").toUpperCase()}</span>
          <span>{formatCount(count)}</span>
        </div>
      ))}
    </Section>
  );
}
