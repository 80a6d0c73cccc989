const USUAL_SIZE = 64 * 1024;
const LARGEST_KEPT = 16 * 1024 * 1024;

/** A growing buffer that is reused from batch to batch. Call `reserve` before writing. */
export class ByteSink {
  bytes = Buffer.allocUnsafeSlow(USUAL_SIZE);
  length = 0;

  reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.max(this.length + extra, this.bytes.length * 2));
    this.bytes.copy(grown, 0, 0, this.length);
    this.bytes = grown;
  }

  /** For the few bytes of a tag or a value, a loop is quicker than a native copy. */
  put(source: Uint8Array, start = 0, end = source.length): void {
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
    if (this.bytes.length > LARGEST_KEPT) this.bytes = Buffer.allocUnsafeSlow(USUAL_SIZE);
    this.length = 0;
    return written;
  }
}

/** A lookup table that holds 1 for each of the characters' bytes. */
export function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
}
