// The core's output, which stays in JavaScript.

import { BlobReader, type RangeReader, READS_BLOBS } from "./readers.js";

const PART = 4 << 20;
/** Output past this size moves into blobs, which the browser may keep on disk. */
const HELD_IN_MEMORY = 512 << 20;

/** Takes the `.tflite` as it is written, in parts, so that it is never in the core's memory whole. */
export class Sink implements RangeReader {
  size = 0;
  private readonly blobs: Blob[] = [];
  private parts: Uint8Array<ArrayBuffer>[] = [];

  write(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      const start = this.size % PART;
      if (start === 0) this.addPart();
      const piece = bytes.subarray(done, done + PART - start);
      this.parts.at(-1)?.set(piece, start);
      done += piece.length;
      this.size += piece.length;
    }
  }

  private addPart(): void {
    if (READS_BLOBS && this.size >= HELD_IN_MEMORY) {
      this.blobs.push(new Blob(this.parts));
      this.parts = [];
    }
    this.parts.push(new Uint8Array(PART));
  }

  read(offset: number, into: Uint8Array): void {
    for (let done = 0; done < into.length; done += PART - ((offset + done) % PART)) {
      const [part, start] = [this.parts[Math.floor((offset + done) / PART)], (offset + done) % PART];
      if (part) into.set(part.subarray(start, start + into.length - done), done);
    }
  }

  readBack(): RangeReader {
    return this.blobs.length > 0 ? new BlobReader(this.toBlob()) : this;
  }

  toBlob(): Blob {
    const used = (part: Uint8Array<ArrayBuffer>) =>
      part === this.parts.at(-1) ? part.subarray(0, this.size % PART || PART) : part;
    return new Blob([...this.blobs, ...this.parts.map(used)], { type: "application/octet-stream" });
  }
}
