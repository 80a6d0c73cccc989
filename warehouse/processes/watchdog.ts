import { Worker } from 'node:worker_threads';

/** V8 ends with these words too, when its heap is full. */
export const OUT_OF_MEMORY = 'out of memory';

/** Plain JavaScript, so that the thread needs no loader and starts at once. */
const WATCH = `
  const { workerData: { parent, maxBytes, complaint } } = require('node:worker_threads');
  function isOrphan() {
    try {
      return process.ppid !== parent || !process.kill(parent, 0);
    } catch {
      return true;
    }
  }
  setInterval(() => {
    if (isOrphan()) process.kill(process.pid, 'SIGKILL');
    if (process.memoryUsage.rss() <= maxBytes) return;
    require('node:fs').writeSync(2, complaint);
    process.kill(process.pid, 'SIGKILL');
  }, 50);
`;

/**
 * Kills this process when its parent is gone or it takes too much memory. That needs a thread: the
 * work blocks the main one, and this build of SQLite has neither an interrupt nor a heap limit.
 */
export function startWatchdog(parent: number, maxBytes: number): void {
  const workerData = { parent, maxBytes, complaint: OUT_OF_MEMORY };
  new Worker(WATCH, { eval: true, execArgv: [], workerData }).unref();
}
