import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const BYTES_PER_COLLECTION = 2 * 1024 * 1024;

type Collect = (options: { type: 'minor' }) => void;

let collect: Collect | undefined;
let streamed = 0;

function collector(): Collect {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc') as Collect;
}

/**
 * Streaming rows makes many buffers and few objects. Left alone, V8 lets the spent buffers pile up
 * and then collects the whole heap, which took a third of an export's processor time. A young
 * collection every few megabytes frees them for far less, and keeps the memory flat.
 */
export function noteStreamed(bytes: number): void {
  streamed += bytes;
  if (streamed < BYTES_PER_COLLECTION) return;
  streamed = 0;
  (collect ??= collector())({ type: 'minor' });
}
