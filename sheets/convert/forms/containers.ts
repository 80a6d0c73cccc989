import { quoted } from '../../read/refusals.ts';
import type { FormConverter, Outcome, Problem } from '../reading.ts';
import { inQuotes, QUOTED, tokensOf, unescaped } from './tokens.ts';

// PostgreSQL's literals for values that hold other values. Each of those is converted in place.

/** A bare element ends at its last character that is not an ASCII space. */
const SPACE = String.raw` \t\n\r\f\v`;
const BARE = String.raw`(?:[^{},"\\${SPACE}]|\\.)+`;
const ARRAY_TOKEN = new RegExp(`[{},]|[${SPACE}]+|${QUOTED}|${BARE}(?:[${SPACE}]+${BARE})*`, 'gys');
const ARRAY = /^((?:\[[-+\d:]+\])+ *= *)?(\{.*\})$/s;
/** One field of a record or a range, and the comma after it. */
const FIELD = new RegExp(String.raw`(?:${QUOTED}|[^,"\\]|\\.)*,`, 'gys');
const RANGE_TOKEN = new RegExp(
  String.raw`\s+|,|empty|[[(](?:${QUOTED}|[^\])"\\]|\\.)*[\])]`,
  'giys',
);

function convertPart(text: string, convert: FormConverter | undefined): Outcome {
  const value = convert?.(text) ?? text;
  if (typeof value === 'string') return inQuotes(value);
  return { reason: `holds ${quoted(text)}, which ${value.reason}` };
}

function joined(outcomes: Outcome[], separator: string, start: string, end: string): Outcome {
  const problem = outcomes.find((outcome): outcome is Problem => typeof outcome !== 'string');
  return problem ?? start + (outcomes as string[]).join(separator) + end;
}

export function convertArray(text: string, [element]: FormConverter[]): Outcome {
  const [, bounds = '', body] = ARRAY.exec(text.trim()) ?? [];
  const tokens = body && tokensOf(body, ARRAY_TOKEN)?.filter((token) => /[^ \t-\r]/.test(token));
  const isValue = (token = ','): boolean => !['{', '}', ','].includes(token);
  if (!tokens || tokens.some((token, at) => isValue(token) && isValue(tokens[at + 1]))) {
    return { reason: 'is not an array such as {a,b}' };
  }
  const outcomes = tokens.map((token) => {
    if (!isValue(token) || /^null$/i.test(token)) return token;
    return convertPart(unescaped(token.startsWith('"') ? token.slice(1, -1) : token), element);
  });
  return joined(outcomes, '', bounds, '');
}

/** Inside quotes, two quotes stand for one. */
function fieldText(field: string): string {
  let isQuoted = false;
  return field.replace(/\\.|"+/gs, (mark) => {
    if (mark.startsWith('\\')) return mark.slice(1);
    const inside = isQuoted ? mark.length : mark.length - 1;
    isQuoted = inside % 2 === 0;
    return '"'.repeat(Math.floor(inside / 2));
  });
}

/** Converts what stands between the text's first and last character. An empty field is NULL. */
function convertFields(text: string, parts: (FormConverter | undefined)[]): Outcome | undefined {
  const fields = tokensOf(`${text.slice(1, -1)},`, FIELD)?.map((field) => field.slice(0, -1));
  if (fields?.length !== parts.length) return undefined;
  const outcomes = fields.map((field, at) => field && convertPart(fieldText(field), parts[at]));
  return joined(outcomes, ',', text.charAt(0), text.slice(-1));
}

export function convertRecord(written: string, parts: FormConverter[]): Outcome {
  const text = written.trim();
  const value = /^\(.*\)$/s.test(text) ? convertFields(text, parts) : undefined;
  return (
    value ?? { reason: `is not a record of ${parts.length} fields in brackets, such as (a,b)` }
  );
}

export function convertRange(written: string, [bound]: FormConverter[]): Outcome {
  const text = written.trim();
  if (/^empty$/i.test(text)) return 'empty';
  const value = /^[[(].*[\])]$/s.test(text) ? convertFields(text, [bound, bound]) : undefined;
  return value ?? { reason: 'is not a range such as [1,5) or [2025-03-01,2025-04-01)' };
}

export function convertMultirange(text: string, [range]: FormConverter[]): Outcome {
  const body = /^\{(.*)\}$/s.exec(text.trim())?.[1];
  const tokens = body === undefined ? undefined : tokensOf(body, RANGE_TOKEN);
  if (!tokens) return { reason: 'is not a list of ranges such as {[1,3),[5,8)}' };
  const outcomes = tokens.map((token) => (/^[[(]/.test(token) && range?.(token)) || token.trim());
  return joined(outcomes, '', '{', '}');
}
