import { hexOf, type TableColumn } from '../../../contracts/tables.ts';
import { quoted } from '../../read/refusals.ts';
import type { Outcome } from '../reading.ts';
import { QUOTED, tokensOf, unescaped } from './tokens.ts';

/**
 * For each type, the spellings that PostgreSQL cannot misread. PostgreSQL checks the rest of the
 * syntax.
 */
const SYNTAXES = {
  // PostgreSQL would read 10.5 as 10.5.0.0/16.
  network: {
    pattern: /[/:]|^\d+\.\d+\.\d+\.\d+$/,
    reason: 'is not a network such as 192.168.1.0/24',
  },
  // PostgreSQL would split digits that have lost a leading zero in the wrong places.
  macAddress: {
    pattern:
      /^(?:[\da-f]{2}[-:.]?){6}(?:[\da-f]{2}[-:.]?[\da-f]{2})?$|^[\da-f]{1,2}(?:[-:][\da-f]{1,2}){5}$/i,
    reason: 'is not a MAC address such as 08:00:2b:01:02:03',
  },
  // PostgreSQL would read the number 12,50 as a point.
  coordinates: {
    pattern: /^(?:[([{<]|-?[\d.]+, |-?\d+\.\d+,-?\d+\.)/,
    reason: 'could hold a decimal comma. Write each point in brackets, such as (1.5,2)',
  },
  // PostgreSQL would read 10:30 as the word 10 in position 30, and would drop a backslash.
  lexemes: {
    pattern: /^(?!(?:.*\s)?[^\s']*(?:\d:\d|\\))/s,
    reason:
      "has a word that would be read as a position or an escape. Put it in quotes, such as '10:30'",
  },
};

export function checkSyntax(written: string, form: keyof typeof SYNTAXES): Outcome {
  const { pattern, reason } = SYNTAXES[form];
  const text = written.trim();
  return pattern.test(text) ? text : { reason };
}

/** Refuses what the column would cut, pad or read as escapes. */
export function checkBytes(text: string, { form, minBytes, maxBytes }: TableColumn): Outcome {
  const hex = form && hexOf(text);
  if (form === 'escapedBytes' && hex === undefined && text.includes('\\')) {
    return { reason: 'holds a backslash. Write bytes as \\x and two hex digits for each' };
  }
  if (maxBytes === undefined) return text;
  const bytes = hex === undefined ? Buffer.byteLength(text) : hex.length / 2;
  if (bytes > maxBytes)
    return { reason: `is longer than ${maxBytes} byte${maxBytes === 1 ? '' : 's'}` };
  if (minBytes === undefined || bytes >= minBytes) return text;
  return { reason: `is shorter than ${minBytes} bytes, and the database would add zeros to it` };
}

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
