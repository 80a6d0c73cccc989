import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireProgram } from '../stack/programs.ts';
import { type Env, temporaryFolder } from './server.ts';

/** A clock that only the processes started with `env` read. It runs on from wherever it is set. */
export async function fakeClock(start: string) {
  const file = join(temporaryFolder(), 'offset');
  let offsetMs = 0;

  function shift(ms: number): void {
    offsetMs += ms;
    writeFileSync(`${file}.new`, `${offsetMs < 0 ? '' : '+'}${(offsetMs / 1000).toFixed(3)}`);
    renameSync(`${file}.new`, file);
  }

  const set = (instant: string): void => shift(Date.parse(instant) - Date.now() - offsetMs);
  set(start);
  const env: Env = {
    LD_PRELOAD: await requireProgram('libfaketime'),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    // Setting a real clock moves neither of these.
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    NO_FAKE_STAT: '1',
  };
  return { env, set, shift, now: () => Date.now() + offsetMs };
}
