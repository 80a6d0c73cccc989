import { describe, test } from 'vitest';
import { type ProgramName, requireProgram } from './programs.ts';

/**
 * A `describe` for tests that need programs. Without one of them the tests are skipped and the
 * run's summary says how to get it; with REQUIRE_SERVICES=1 the file fails instead. A quick run
 * has no program but the browser.
 */
export async function describeWith(...names: ProgramName[]): Promise<typeof describe.skip> {
  const results = await Promise.allSettled(names.map(requireProgram));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  for (const error of errors) {
    test('finds the programs that it needs', ({ skip }) => {
      if (process.env.REQUIRE_SERVICES === '1') throw error;
      skip(error.message);
    });
  }
  return errors.length > 0 ? describe.skip : describe;
}
