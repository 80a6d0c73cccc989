import { z } from 'zod';
import { type GridFilter, gridFilter, gridSort } from '../../contracts/grid.ts';
import type { Reading } from '../../core/grid/sections.ts';
import { untilClientLeaves } from '../http/downloads.ts';
import { json } from '../http/lists.ts';
import type { Request } from '../http/route.ts';

/** In a longer wait, the caller may have lost the right to the rows. */
const LONG_WAIT_MS = 100;
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?/gi;

/** Parsing JSON would round a long number, so each is made a text first. */
function withQuotedNumbers(given: unknown): string {
  return String(given).replace(STRING_OR_NUMBER, (found) =>
    found.startsWith('"') ? found : `"${found}"`,
  );
}

/** The schema of a record skips this name, and the answer would not be filtered by it. */
function withoutProto(given: unknown, context: z.RefinementCtx): unknown {
  if (Object.hasOwn(Object((given as GridFilter | null)?.where), '__proto__'))
    context.addIssue({ code: 'custom', params: { cause: 'cannot name a column __proto__' } });
  return given;
}

export const gridQuery = {
  sort: json(gridSort).optional(),
  filter: z.preprocess(withQuotedNumbers, json(z.preprocess(withoutProto, gridFilter))).optional(),
};

/** The arranged rows can be read until the answer has ended. If the client leaves, the work stops. */
export async function arrangeFor<T>(
  { caller, ctx, authoriseAgain }: Request,
  rows: Pick<Reading, 'part' | 'file' | 'owner'>,
  arrange: (reading: Reading) => Promise<T>,
): Promise<T> {
  const started = performance.now();
  const signal = untilClientLeaves(ctx);
  const arranged = await arrange({ ...rows, userId: caller.account.id, signal });
  if (performance.now() - started > LONG_WAIT_MS) await authoriseAgain();
  return arranged;
}
