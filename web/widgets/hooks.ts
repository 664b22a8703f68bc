import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { latest } from "../state/latest";

/** Keeps `size` equal to the size of an element. */
export function useSize(element: RefObject<Element | null>, size: Signal<{ width: number; height: number }>): void {
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return;
    const measure = () => {
      const [width, height] = [target.clientWidth, target.clientHeight];
      if (width !== size.peek().width || height !== size.peek().height) size.value = { width, height };
    };
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, []);
}

/**
 * The answer to a question for the core. `question` reads signals and returns how to ask, or null.
 * The last answer stays until the next arrives, so that panels do not flicker.
 */
export function useAnswer<T>(question: () => (() => Promise<T>) | null): T | null {
  const answer = useSignal<T | null>(null);
  const ask = useSignal(latest<T | null>((value) => (answer.value = value)));
  useSignalEffect(() => ask.peek()(question() ?? (() => Promise.resolve(null))));
  return answer.value;
}
