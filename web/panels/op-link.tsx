import type { Mention, Some } from "../core/protocol";
import { formatCount, formatPlace, formatSource, shortPath } from "../format";
import { goToOp } from "../state/picture";

interface OpLinkProps {
  op: Mention;
  /** Its part in what is being described. */
  role?: string;
  current?: boolean;
  withPath?: boolean;
}

export function OpLink({ op: { ref, title, detail, category, location }, role, current, withPath }: OpLinkProps) {
  const origin = location && [formatSource(location), shortPath(location)].filter(Boolean).join(" · ");
  return (
    <button class="op-link" aria-current={current} title={location?.path ?? undefined} onClick={() => goToOp(ref)}>
      <i style={{ background: `var(--op-${category})` }} />
      <span class="label">{role ?? title}</span>
      <code>{detail}</code>
      {role && <small>{title}</small>}
      {withPath && location && <small>{origin || formatPlace(location)}</small>}
    </button>
  );
}

export function OpLinks({ ops, withPath }: { ops: Some<Mention>; withPath?: boolean }) {
  return (
    <>
      {ops.first.map((op, index) => (
        <OpLink key={index} op={op} withPath={withPath} />
      ))}
      <More of={ops} />
    </>
  );
}

export function More({ of: { first, count } }: { of: Some<unknown> }) {
  return count > first.length ? <p class="aside">and {formatCount(count - first.length)} more</p> : null;
}
