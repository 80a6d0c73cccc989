const USUAL_SIZE = 64 * 1024;
const LARGEST_KEPT = 16 * 1024 * 1024;

/** Fixed ASCII text, packed so that it is written four bytes at a time. */
export interface Tag {
  words: Int32Array;
  length: number;
}

export function tag(text: string): Tag {
  const padded = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = Int32Array.from({ length: padded.length / 4 }, (_, at) =>
    padded.readInt32LE(at * 4),
  );
  return { words, length: text.length };
}

/** A growing buffer that is reused from batch to batch. Call `reserve` before writing. */
export class ByteSink {
  bytes = Buffer.allocUnsafeSlow(USUAL_SIZE);
  length = 0;
  private view = new DataView(this.bytes.buffer);

  reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.max(this.length + extra, this.bytes.length * 2));
    this.bytes.copy(grown, 0, 0, this.length);
    this.use(grown);
  }

  /** May overwrite up to three bytes past the tag, which must be reserved too. */
  putTag({ words, length }: Tag): void {
    const { view, length: start } = this;
    for (let word = 0; word < words.length; word++) {
      view.setInt32(start + word * 4, words[word] ?? 0, true);
    }
    this.length = start + length;
  }

  /** For the few bytes of a value, a loop is quicker than a native copy. */
  put(source: Uint8Array, start: number, end: number): void {
    const { bytes } = this;
    let length = this.length;
    for (let at = start; at < end; at++) bytes[length++] = source[at] ?? 0;
    this.length = length;
  }

  putAscii(text: string): void {
    const { bytes } = this;
    let length = this.length;
    for (let at = 0; at < text.length; at++) bytes[length++] = text.charCodeAt(at);
    this.length = length;
  }

  putText(text: string): void {
    this.length += this.bytes.write(text, this.length);
  }

  /** Empties the sink. What it returns is overwritten by the next write. */
  take(): Buffer {
    const written = this.bytes.subarray(0, this.length);
    if (this.bytes.length > LARGEST_KEPT) this.use(Buffer.allocUnsafeSlow(USUAL_SIZE));
    this.length = 0;
    return written;
  }

  private use(bytes: Buffer<ArrayBuffer>): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}

/** A lookup table that holds 1 for each of the characters' bytes. */
export function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}
