// The thread that arranges many rows. It asks for them a chunk at a time, and does one job at a time.
import { once } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { Refusal, type RefusalStatus } from '../../contracts/errors.ts';
import type { ResultColumn, RowChunk } from '../../contracts/rows.ts';
import { arrange } from './arrange.ts';
import type { Index } from './blocks.ts';
import type { Plan } from './plan.ts';
import { fileScratch } from './scratch.ts';

export interface Job {
  plan: Plan;
  columns: ResultColumn[];
  /** The descriptors of two empty files, and how much may be written to both together. */
  files: { runs: number; output: number; mostBytes: number };
}

export type Reply =
  | { wants: 'rows' }
  | { index: Index }
  | { refusal: [status: RefusalStatus, code: string, message: string] }
  | { fault: string };

const DISK_FULL = 'The disk for temporary files is full, so the rows cannot be sorted or filtered.';

const port = parentPort as MessagePort;

async function ask<T>(reply: Reply): Promise<T> {
  port.postMessage(reply);
  return (await once(port, 'message'))[0] as T;
}

/** Asks for the next chunk before it works on this one, so that it seldom waits. */
async function* givenRows(): AsyncGenerator<RowChunk> {
  let chunk = await ask<RowChunk | null>({ wants: 'rows' });
  while (chunk) {
    const next = ask<RowChunk | null>({ wants: 'rows' });
    yield chunk;
    chunk = await next;
  }
}

async function outcomeOf({ plan, columns, files }: Job): Promise<Reply> {
  const room = { bytes: files.mostBytes };
  const scratch = { runs: fileScratch(files.runs, room), output: fileScratch(files.output, room) };
  try {
    return { index: await arrange({ columns, chunks: givenRows() }, plan, scratch) };
  } catch (error) {
    if (error instanceof Refusal)
      return { refusal: [error.status, error.body.code, error.message] };
    const { code, stack } = error as NodeJS.ErrnoException;
    if (code === 'ENOSPC' || code === 'EDQUOT') return { refusal: [507, 'disk_full', DISK_FULL] };
    return { fault: stack ?? String(error) };
  }
}

async function serveJobs(): Promise<never> {
  let [job] = (await once(port, 'message')) as [Job];
  for (;;) job = await ask<Job>(await outcomeOf(job));
}

void serveJobs();
