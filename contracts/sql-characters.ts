import { tokenize } from './sql-tokens.ts';
import type { Dialect } from './tables.ts';

/** A character that cannot be seen, or that passes for another, where SQL gives it no meaning. */
export interface OddCharacter {
  character: string;
  /** Each index at which it stands outside strings, quoted names and comments. */
  places: number[];
  /** What was probably meant, if that is known. Empty for a character that should go. */
  plain: string | undefined;
  message: string;
}

const NAMES: Record<string, string> = {
  '\v': 'a vertical tab',
  '\u00a0': 'a no-break space',
  '\u00ad': 'a soft hyphen',
  '\u2009': 'a thin space',
  '\u200b': 'a zero-width space',
  '\u200c': 'a zero-width non-joiner',
  '\u200d': 'a zero-width joiner',
  '\u200e': 'a left-to-right mark',
  '\u200f': 'a right-to-left mark',
  '\u2013': 'an en dash',
  '\u2014': 'an em dash',
  '\u2028': 'a line separator',
  '\u2029': 'a paragraph separator',
  '\u202f': 'a narrow no-break space',
  '\u2060': 'a word joiner',
  '\u2212': 'a typographic minus sign',
  '\u3000': 'an ideographic space',
  '\ufeff': 'a byte order mark',
};

/** The first that matches gives a character its name, unless it has one above, and its stand-in. */
const KINDS: { pattern: RegExp; name: string; plain?: string }[] = [
  { pattern: /[\p{White_Space}\u2800]/u, name: 'a special space', plain: ' ' },
  { pattern: /[\p{Cc}\p{Cf}\p{DI}]/u, name: 'an invisible character', plain: '' },
  { pattern: /[‘’‚‛‹›′´ʼ]/u, name: 'a typographic quote', plain: "'" },
  { pattern: /[“”„‟«»″]/u, name: 'a typographic double quote', plain: '"' },
  { pattern: /\p{Dash}/u, name: 'a typographic dash', plain: '-' },
  { pattern: /[\p{P}\p{Sm}\p{Sk}\ufffd]/u, name: 'a sign that SQL does not know' },
];

/** Cyrillic and Greek letters, above the Latin ones that they look like. */
const FOREIGN = 'АВЕКМНОРСТХУІаеорсухіΑΒΕΖΗΙΚΜΝΟΡΤΥΧο';
const LATIN = 'ABEKMHOPCTXYIaeopcyxiABEZHIKMNOPTYXo';

const NOT_PLAIN = /[^\0 -~]/gu;
const PLAIN = /^[ -~]+$/;

/** The plain text that a letter or sign passes for, as with a ligature or a full-width comma. */
function lookAlikeOf(character: string): string | undefined {
  const plain = LATIN[FOREIGN.indexOf(character)] ?? character.normalize('NFKC');
  return PLAIN.test(plain) ? plain : undefined;
}

/** A word of another language is a name. One that only passes for plain Latin is a slip. */
function passesForLatin(word: string): boolean {
  const plain = word.replace(NOT_PLAIN, (each) => lookAlikeOf(each) ?? each);
  return PLAIN.test(plain) && /[a-z]|^\d+$/i.test(word.normalize('NFKC'));
}

function kindOf(character: string): (typeof KINDS)[number] | undefined {
  return KINDS.find(({ pattern }) => pattern.test(character));
}

function adviceFor(plain: string | undefined): string {
  if (plain === '') return 'Delete it.';
  if (plain === ' ') return 'Replace it with an ordinary space.';
  return plain ? `Replace it with a plain ${plain}` : 'Replace it, or put the name in quotes.';
}

/** Lines and columns count from 1. */
export function lineAndColumn(sql: string, index: number): { line: number; column: number } {
  const before = sql.slice(0, index);
  return { line: before.split('\n').length, column: index - before.lastIndexOf('\n') };
}

function describe(sql: string, character: string, places: number[]): OddCharacter {
  const kind = kindOf(character);
  const plain = kind?.plain ?? lookAlikeOf(character);
  const name = NAMES[character] ?? kind?.name ?? 'a look-alike character';
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  const { line, column } = lineAndColumn(sql, places[0] ?? 0);
  const others = places.length > 1 ? `, and ${places.length - 1} more after it` : '';
  const found = `The query has ${name} (U+${code}) at line ${line}, column ${column}${others}.`;
  return { character, places, plain, message: `${found} ${adviceFor(plain)}` };
}

const MOST_NAMED = 5;

/**
 * The first few such characters that a query has. A database takes most of them as part of a name,
 * so the query may still run: they explain a failure, and never cause one.
 */
export function oddCharacters(sql: string, dialect: Dialect): OddCharacter[] {
  const found = new Map<string, number[]>();
  // The tokenizer skips a vertical tab as a space, which not every database does.
  for (const { kind, start, end } of tokenize(sql.replaceAll('\v', '\x01'), dialect)) {
    if (kind === 'quoted') continue;
    const text = sql.slice(start, end);
    const isDisguised = passesForLatin(text);
    for (const { 0: character, index } of text.matchAll(NOT_PLAIN)) {
      if (!isDisguised && !kindOf(character)) continue;
      const places = found.get(character) ?? [];
      places.push(start + index);
      found.set(character, places);
    }
  }
  return [...found].slice(0, MOST_NAMED).map((entry) => describe(sql, ...entry));
}
