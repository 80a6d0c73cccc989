const SIZE = 288 * 1024;
const MOST_KEPT = 8;

const spares: ArrayBufferLike[] = [];

/** Memory of its own for a batch. Reusing it saves the API's heap many full collections. */
export function batchBuffer(length: number): Buffer {
  if (length > SIZE || length < SIZE / 2) return Buffer.allocUnsafeSlow(length);
  return Buffer.from(spares.pop() ?? Buffer.allocUnsafeSlow(SIZE).buffer, 0, length);
}

export function recycle({ buffer }: Uint8Array): void {
  if (buffer.byteLength === SIZE && spares.length < MOST_KEPT) spares.push(buffer);
}
