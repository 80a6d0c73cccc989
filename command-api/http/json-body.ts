import { bodyParser } from '@koa/bodyparser';
import type { Context } from 'koa';
import { invalid, Refusal } from '../../contracts/errors.ts';

const MAX_DEPTH = 20;

function isTooDeep(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) return true;
    level = level.flatMap((each) =>
      typeof each === 'object' && each !== null ? Object.values(each) : [],
    );
  }
  return false;
}

/** Reads the body as JSON, whatever its declared type. No body counts as `{}`. */
export async function readJson(ctx: Context, maxBytes: number): Promise<unknown> {
  const parser = bodyParser({
    enableTypes: ['json'],
    detectJSON: () => true,
    parsedMethods: ['POST', 'PUT', 'DELETE'],
    jsonLimit: maxBytes,
  });
  try {
    await parser(ctx, async () => {});
  } catch (error) {
    if ((error as { status?: number }).status === 413) {
      throw new Refusal(
        413,
        'too_large',
        `The request body is over the limit of ${maxBytes} bytes (MAX_JSON_BYTES)`,
      );
    }
    // The parser's own message quotes the body, which may hold a password.
    throw invalid({ body: 'The request body is not a valid JSON object' });
  }
  if (ctx.request.body === undefined) throw invalid({ body: 'The request was cut off' });
  if (isTooDeep(ctx.request.body))
    throw invalid({ body: `The request body is nested more than ${MAX_DEPTH} levels deep` });
  return ctx.request.body;
}
