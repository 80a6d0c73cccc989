import { patiently } from './patience.ts';
import type { OutgoingFile } from './port.ts';

/** A file's content in blocks of `size` bytes. Only the last may be shorter, and none is empty. */
export async function* blocksOf(
  file: OutgoingFile,
  size: number,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  // Making the file is our own work, which may take as long as it needs.
  const bounds = { patienceMs: Infinity, signals: [signal] };
  const chunks = chunksOf(file);
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  try {
    for (;;) {
      const next = await patiently(bounds, () => chunks.next());
      if (next.done) break;
      let rest = next.value;
      while (heldBytes + rest.length >= size) {
        const fitting = size - heldBytes;
        const block = Buffer.concat([...held, rest.subarray(0, fitting)]);
        rest = rest.subarray(fitting);
        held = [];
        heldBytes = 0;
        yield block;
      }
      held.push(rest);
      heldBytes += rest.length;
    }
    if (heldBytes > 0) yield Buffer.concat(held);
  } finally {
    const closed = chunks.return(undefined).catch(() => {});
    // A source that was stopped while it was busy closes only once it wakes.
    if (!signal.aborted) await closed;
  }
}

async function* chunksOf(file: OutgoingFile): AsyncGenerator<Uint8Array> {
  yield* await file.open();
}
