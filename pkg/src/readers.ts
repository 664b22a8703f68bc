// Files as the core reads them: by range, and synchronously.

export interface RangeReader {
  size: number;
  read(offset: number, into: Uint8Array): void;
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** Only a worker can read a blob synchronously. */
export const READS_BLOBS = "FileReaderSync" in globalThis;
/** A blob up to this size is read whole, which is quicker than by range. */
const SMALL_BLOB = 16 << 20;
const BLOCK = 1 << 17;
const LONGEST_RUN = (16 << 20) / BLOCK;
const KEPT_BLOCKS = (768 << 20) / BLOCK;

export async function readable(source: Blob | Uint8Array): Promise<RangeReader> {
  if (source instanceof Blob && READS_BLOBS && source.size > SMALL_BLOB) return new BlobReader(source);
  const bytes = source instanceof Blob ? new Uint8Array(await source.arrayBuffer()) : source;
  return { size: bytes.length, read: (offset, into) => into.set(bytes.subarray(offset, offset + into.length)) };
}

/**
 * A read from a blob costs a millisecond however small it is. So it is read in blocks, which are kept: writing
 * and checking both pass over every weight.
 */
export class BlobReader implements RangeReader {
  readonly size: number;
  private readonly count: number;
  /** By their numbers, oldest first. */
  private readonly blocks = new Map<number, Uint8Array>();
  /** The blocks that were fetched last. */
  private last = { first: 0, end: 0 };

  constructor(private readonly blob: Blob) {
    this.size = blob.size;
    this.count = Math.ceil(blob.size / BLOCK);
  }

  read(offset: number, into: Uint8Array): void {
    for (let done = 0; done < into.length;) {
      const [number, skip] = [Math.floor((offset + done) / BLOCK), (offset + done) % BLOCK];
      if (!this.blocks.has(number)) this.fetch(number, Math.ceil((offset + into.length) / BLOCK));
      const piece = this.blocks.get(number)?.subarray(skip, skip + into.length - done);
      if (!piece?.length) throw new Error("it has become shorter");
      into.set(piece, done);
      done += piece.length;
    }
  }

  /** Reads what is missing, if all of it can be kept. That is twice as quick as reading on demand. */
  async load(): Promise<void> {
    if (this.count > KEPT_BLOCKS) return;
    const reads = [];
    for (let next = 0; next < this.count;) {
      const [first, end] = [next, this.endOfGap(next, this.count)];
      const keep = (bytes: ArrayBuffer) => this.keep(first, bytes);
      if (end > first) reads.push(this.slice(first, end).arrayBuffer().then(keep));
      next = Math.max(end, first + 1);
    }
    // What fails here fails again when it is needed, with a better message.
    await Promise.allSettled(reads);
  }

  /** Fetches block `first`, and those after it that are missing, up to `wanted` or as far as a scan will go. */
  private fetch(first: number, wanted: number): void {
    const ahead = first === this.last.end ? 2 * (this.last.end - this.last.first) : 0;
    const end = this.endOfGap(first, Math.max(wanted, first + ahead));
    this.keep(first, new FileReaderSync().readAsArrayBuffer(this.slice(first, end)));
    this.last = { first, end };
  }

  private endOfGap(first: number, limit: number): number {
    let end = first;
    while (end < Math.min(limit, first + LONGEST_RUN, this.count) && !this.blocks.has(end)) end++;
    return end;
  }

  private slice(first: number, end: number): Blob {
    return this.blob.slice(first * BLOCK, end * BLOCK);
  }

  private keep(first: number, buffer: ArrayBuffer): void {
    const bytes = new Uint8Array(buffer);
    for (let start = 0; start < bytes.length; start += BLOCK) {
      this.blocks.set(first + start / BLOCK, bytes.subarray(start, start + BLOCK));
    }
    for (const oldest of this.blocks.keys()) {
      if (this.blocks.size <= KEPT_BLOCKS) break;
      this.blocks.delete(oldest);
    }
  }
}
