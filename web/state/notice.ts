import { signal } from "@preact/signals";

/** A passing remark, which is not a failure. */
export const notice = signal("");
let timer = 0;

export function say(text: string): void {
  notice.value = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => (notice.value = ""), 2500);
}
