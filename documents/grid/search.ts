// Finds text in values, as they are stored and as they are shown. Formatting a value takes many times
// longer than reading it, so it is done only where it could change the answer.
import { isNumeric, isTime } from '../../contracts/rows.ts';
import { folded } from '../../contracts/search.ts';
import { forEachRow } from '../../sheets/row-file/columns.ts';
import { asBuffer } from '../../sheets/row-file/lines.ts';
import type { Column } from '../columns.ts';

type Finder = (cell: string) => boolean;

const MOST_REMEMBERED = 20_000;
const NUMBER_SAMPLES = ['1234567.5', '-1234567.5', '0'];
const EXTREME_SAMPLES = ['1.5e-20', '1.5e+30'];
/** Every month and every day of the week, before and after noon. */
const TIME_SAMPLES = [
  ...Array.from({ length: 12 }, (_, at) => `2023-${String(at + 1).padStart(2, '0')}-01 01:00:00.5`),
  ...Array.from({ length: 7 }, (_, at) => `2023-01-0${at + 1} 13:00:00`),
];
/** Such a value may be shown with an exponent, in a column whose others are not. */
const EXTREME = /e|^-?0\.0{9}/i;
/** A format with one of these shows digits that the value does not have. */
const ADDS_DIGITS = /[1-9/]|e[+-]|general|"[^"]*0/i;
/** The end of `[$€-407]`. */
const LOCALE_TAG = /-[\da-f]+\]/gi;

/** Whether the column's format can write each of the text's letters and signs. */
function canBeWritten({ format, show }: Column, samples: string[], text: string): boolean {
  const written = folded(format, ...samples.map(show));
  return (text.match(/\p{L}+|[^\p{L}\d]/gu) ?? []).every((piece) => written.includes(piece));
}

/** Whether a number has the text's digits, or has them once it is rounded or padded with zeros. */
function digitFinder({ format = '' }: Column, text: string): Finder {
  const digits = text.replace(/\D/g, '').replace(/^0+|0+$/g, '');
  if (digits === '' || ADDS_DIGITS.test(format.replace(LOCALE_TAG, ''))) return () => true;
  const last = Number(digits.at(-1));
  const pattern = `${digits.slice(0, -1)}(?:${last}|${last - 1}[5-9])`;
  const wanted = new RegExp(pattern);
  return (cell) => wanted.test(`0${cell.replace('.', '').replace('-', '')}`);
}

/** `keyOf` gives the part of a value on which the answer depends. */
function remembering(find: Finder, keyOf = (cell: string): string => cell): Finder {
  const known = new Map<string, boolean>();
  return (cell) => {
    const key = keyOf(cell);
    const isFound = known.get(key) ?? find(cell);
    if (known.size < MOST_REMEMBERED && key.length < 40) known.set(key, isFound);
    return isFound;
  };
}

/** Looks for folded text in a value as it is shown. `null` if that cannot find more than is stored. */
function shownFinder(column: Column, text: string): Finder | null {
  const { format, show } = column;
  const find: Finder = (cell) => folded(show(cell)).includes(text);
  if (isTime(column)) {
    if (!format || !canBeWritten(column, TIME_SAMPLES, text)) return null;
    const showsOnlyDay = !/[hs]|a\/p|am\/pm|\[m/i.test(format);
    return remembering(find, (cell) => (showsOnlyDay ? cell.replace(/ [\d:.]+$/, '') : cell));
  }
  if (!isNumeric(column)) return null;
  if (!canBeWritten(column, [...NUMBER_SAMPLES, ...EXTREME_SAMPLES], text)) return null;
  const isUsual = format !== undefined || canBeWritten(column, NUMBER_SAMPLES, text);
  const [hasDigits, isShown] = [digitFinder(column, text), remembering(find)];
  return (cell) => ((isUsual && hasDigits(cell)) || EXTREME.test(cell)) && isShown(cell);
}

/** Whether a value holds the text, whatever its case. */
export function containing(column: Column, given: string): Finder {
  const text = folded(given);
  const isShown = shownFinder(column, text);
  return (cell) => folded(cell).includes(text) || (isShown?.(cell) ?? false);
}

/** A word has no white space, so it matches neither across cells nor across a line break in one. */
function searchedLines(bytes: Uint8Array): string[] {
  const text = asBuffer(bytes).toString();
  return folded(text.replace(/\\./g, (escape) => (escape === '\\\\' ? '\\' : ' '))).split('\n');
}

/** For each row of a chunk, whether each of the folded words is in one of its values. */
export function searching(columns: Column[], words: string[]): (bytes: Uint8Array) => boolean[] {
  const wanted = words.map((word) => ({
    word,
    finders: columns.flatMap((column, at) => {
      const find = shownFinder(column, word);
      return find ? [{ at, find }] : [];
    }),
  }));
  // A word that needs no formatting rules a row out sooner.
  wanted.sort((one, other) => one.finders.length - other.finders.length);
  const places = [...new Set(wanted.flatMap(({ finders }) => finders.map(({ at }) => at)))];

  return (bytes) => {
    const lines = searchedLines(bytes);
    const matches: boolean[] = [];
    forEachRow(bytes, places, (cells) => {
      const line = lines[matches.length] as string;
      const hasWord = ({ word, finders }: (typeof wanted)[number]): boolean =>
        line.includes(word) ||
        finders.some(({ at, find }) => typeof cells[at] === 'string' && find(cells[at]));
      matches.push(wanted.every(hasWord));
    });
    return matches;
  };
}
