// A list of any length, of which only the visible rows exist.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useSize } from "./hooks";

/** Rows beyond the visible ones, so that tabbing always finds a next. */
const SPARE = 8;

interface RowsProps {
  label: string;
  count: number;
  rowHeight: number;
  /** The row to keep in sight, or -1. */
  current: number;
  row: (index: number) => ComponentChildren;
  onRange?: (start: number, end: number) => void;
}

export function Rows({ label, count, rowHeight, current, row, onRange }: RowsProps) {
  const list = useRef<HTMLDivElement>(null);
  const [size, top] = [useSignal({ width: 0, height: 0 }), useSignal(0)];
  useSize(list, size);
  useEffect(() => {
    const element = list.current;
    if (!element || current < 0) return;
    const y = current * rowHeight;
    if (y < element.scrollTop || y + rowHeight > element.scrollTop + element.clientHeight) {
      element.scrollTop = y - element.clientHeight / 2;
    }
  }, [current]);

  const end = Math.min(count, Math.ceil((top.value + size.value.height) / rowHeight) + SPARE);
  const start = Math.min(end, Math.max(0, Math.floor(top.value / rowHeight) - SPARE));
  useEffect(() => onRange?.(start, end), [start, end]);
  return (
    <div ref={list} class="rows" onScroll={(event) => (top.value = event.currentTarget.scrollTop)}>
      <ul aria-label={label} style={{ height: `${count * rowHeight}px`, paddingTop: `${start * rowHeight}px` }}>
        {Array.from({ length: end - start }, (_, at) => start + at).map((index) => (
          <li key={index} aria-setsize={count} aria-posinset={index + 1} style={{ height: `${rowHeight}px` }}>
            {row(index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
