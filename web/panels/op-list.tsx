// Every op of the current step, as a list that a screen reader can walk.

import { type ReadonlySignal, useSignal } from "@preact/signals";
import { plural } from "../format";
import { core, outline } from "../state/model";
import { selection, step } from "../state/place";
import { useAnswer } from "../widgets/hooks";
import { Rows } from "../widgets/rows";
import { OpLink } from "./op-link";

export function OpList({ filter }: { filter: ReadonlySignal<string> }) {
  const range = useSignal<[number, number]>([0, 0]);
  const found = useAnswer(() => {
    const [from, at, query, [start, end]] = [core.value, step.value, filter.value, range.value];
    return (
      from &&
      outline.value &&
      (async () => ({ start, ...(await from.ask((api) => api.search(at, query, start, end))) }))
    );
  });
  function row(index: number) {
    const op = found?.first[index - found.start];
    return op && <OpLink op={op} current={op.ref.item === selection.value?.item} withPath />;
  }
  return (
    <>
      <p class="tally" role="status">
        {found && plural(found.count, filter.value.trim() ? "result" : "op")}
      </p>
      <Rows
        label="Ops"
        count={found?.count ?? 0}
        rowHeight={46}
        current={-1}
        row={row}
        onRange={(start, end) => (range.value = [start, end])}
      />
    </>
  );
}
