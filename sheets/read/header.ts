import { type GridRow, textOf, valuesOf } from './grid.ts';

/** The row that comes closest to being the header. */
export interface Header {
  row: GridRow;
  /** For each title, the columns that bear it: none when it is missing, several when repeated. */
  matches: number[][];
  /** Among the ways to read one file, the highest wins. */
  score: number;
}

/** Overlooks case, spacing, and the apostrophe that keeps a title from being a formula. */
export function titleKey(title: string): string {
  return title
    .replace(/^'(?=[=+\-@])/, '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]/gu, '');
}

/** Also overlooks `_` for a space, and the `*` that marks a required field. */
function looseKey(title: string): string {
  return titleKey(title).replace(/_|(?<=\p{L})-(?=\p{L})|\*$/gu, '');
}

const exactKey = (title: string): string => title.trim();

function columnsByKey(texts: string[], key: (text: string) => string): Map<string, number[]> {
  const columns = new Map<string, number[]>();
  texts.forEach((text, column) => {
    if (text === '') return;
    const found = columns.get(key(text));
    if (found) found.push(column);
    else columns.set(key(text), [column]);
  });
  return columns;
}

/** A way of matching is used only if it keeps the mapping's own titles apart. */
function titleMatcher(titles: string[]): (row: GridRow) => number[][] {
  const distinct = new Set(titles.map(exactKey)).size;
  const lenient = [titleKey, looseKey].filter((key) => new Set(titles.map(key)).size === distinct);
  const ways = (lenient.length > 0 ? lenient : [exactKey]).map((key) => ({
    key,
    wanted: titles.map(key),
  }));
  const wantsNumbered = titles.some(isNumbered);
  return (row) => {
    const written = row.cells.map(textOf);
    const spellings = wantsNumbered ? [written, numberRepeats(written, titleKey)] : [written];
    const found = spellings.flatMap((texts) =>
      ways.map(({ key, wanted }) => {
        const columns = columnsByKey(texts, key);
        return wanted.map((title) => columns.get(title));
      }),
    );
    return titles.map((_, index) => found.map((way) => way[index]).find(Boolean) ?? []);
  };
}

export function isComplete(header: Header): boolean {
  return header.matches.every((columns) => columns.length > 0);
}

/** The first row that bears the most titles. */
export function headerWithTitles(rows: GridRow[], titles: string[]): Header | undefined {
  const match = titleMatcher(titles);
  let best: Header | undefined;
  for (const row of rows) {
    const matches = match(row);
    const found = matches.filter((columns) => columns.length > 0).length;
    // A heading above the table may be the same word as a lone title, so a wider row wins a tie.
    const wide = valuesOf(row).length > 1;
    const score = found * 2 + (wide ? 1 : 0);
    if (!best || score > best.score) best = { row, matches, score };
    if (wide && found === titles.length) break;
  }
  return best;
}

export function commonest(counts: number[]): number {
  const times = new Map<number, number>();
  for (const count of counts) times.set(count, (times.get(count) ?? 0) + 1);
  const [first] = [...times].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return first?.[0] ?? 0;
}

/** Whether a mapping's title may name one of several columns that bear the same title. */
function isNumbered(title: string): boolean {
  return /\(\d+\)$/.test(title);
}

/**
 * Numbers the titles that share a key from the left, as "Tel (1)" and "Tel (2)". A number that
 * would give another column's title is passed over.
 */
export function numberRepeats(titles: string[], keyOf: (title: string) => string): string[] {
  const times = new Map<string, number>();
  titles.forEach((title) => times.set(keyOf(title), (times.get(keyOf(title)) ?? 0) + 1));
  const lastNumbers = new Map<string, number>();
  return titles.map((title) => {
    const key = keyOf(title);
    if (title.trim() === '' || times.get(key) === 1) return title;
    const numbered = (number: number): string => `${title.trim()} (${number})`;
    let number = (lastNumbers.get(key) ?? 0) + 1;
    while (times.has(keyOf(numbered(number)))) number++;
    lastNumbers.set(key, number);
    return numbered(number);
  });
}
