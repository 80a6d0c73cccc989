import { quoted } from '../../read/refusals.ts';
import type { Outcome } from '../reading.ts';
import { QUOTED, tokensOf, unescaped } from './tokens.ts';

const HSTORE_TOKEN = new RegExp(String.raw`${QUOTED}|=>|[\s,]+|(?:(?!=>)[^\s,\\]|\\.)+`, 'gys');

function repeatedKey(key: string): Outcome {
  return { reason: `has the key ${quoted(key)} twice, and the database would keep only one value` };
}

export function checkJson(text: string): Outcome {
  try {
    JSON.parse(text);
  } catch {
    return { reason: 'is not JSON' };
  }
  const open: Set<string>[] = [];
  let start: number | undefined;
  let lastString = '';
  for (const { 0: mark, index } of text.matchAll(/\\.|["{}:]/g)) {
    if (start !== undefined) {
      if (mark !== '"') continue;
      lastString = text.slice(start, index + 1);
      start = undefined;
    } else if (mark === '"') start = index;
    else if (mark === '{') open.push(new Set());
    else if (mark === '}') open.pop();
    else {
      const key = JSON.parse(lastString) as string;
      if (open.at(-1)?.has(key)) return repeatedKey(key);
      open.at(-1)?.add(key);
    }
  }
  return text;
}

export function checkHstore(text: string): Outcome {
  const tokens = tokensOf(text, HSTORE_TOKEN)?.filter((token) => token.trim() !== '');
  if (!tokens) return { reason: 'is not a list of pairs such as a=>1, b=>2' };
  const keys = new Set<string>();
  for (const token of tokens.filter((_, at) => tokens[at + 1] === '=>')) {
    const key = unescaped(token.startsWith('"') ? token.slice(1, -1) : token);
    if (keys.has(key)) return repeatedKey(key);
    keys.add(key);
  }
  return text;
}
