import { fail } from "./problem";

/** Runs one question at a time and skips to the newest, so that holding a key builds no queue. */
export function latest<T>(use: (answer: T) => void): (question: () => Promise<T>) => void {
  let waiting: (() => Promise<T>) | null = null;
  let busy = false;
  async function work(): Promise<void> {
    busy = true;
    while (waiting) {
      const question = waiting;
      waiting = null;
      await question().then(use, fail);
    }
    busy = false;
  }
  return (question) => {
    waiting = question;
    if (!busy) void work();
  };
}
