// Puts values nearly in order without comparing them. An exact sort then needs about one comparison
// for each, and not sixteen. A bad guess costs only time.
import type { Cell } from '../../contracts/rows.ts';

export type Guess = (cell: string) => number;

const GUESSED_CHARACTERS = 6;
const ALPHABET = ' 0123456789abcdefghijklmnopqrstuvwxyz';
/** By character code, for the Latin letters. Case and accents play no part. */
const WEIGHTS = Uint8Array.from({ length: 0x250 }, (_, code) => {
  const [letter = ' '] = String.fromCharCode(code).normalize('NFD').toLowerCase();
  return Math.max(ALPHABET.indexOf(letter), 0) + 1;
});

function commonLength(texts: string[]): number {
  const [first = ''] = texts;
  let length = first.length;
  for (const text of texts) {
    let at = 0;
    while (at < length && text.charCodeAt(at) === first.charCodeAt(at)) at++;
    length = at;
  }
  return length;
}

/** Goes by the first characters in which these texts differ. */
export function textGuess(texts: string[]): Guess {
  const start = commonLength(texts);
  const base = ALPHABET.length + 2;
  return (text) => {
    let guess = 0;
    for (let at = start; at < start + GUESSED_CHARACTERS; at++)
      guess = guess * base + (at < text.length ? (WEIGHTS[text.charCodeAt(at)] ?? base - 1) : 0);
    return guess;
  };
}

/** Each guess is packed into one float with its row's place, since floats alone sort natively. */
export function presorted<Row extends { value: Cell }>(
  rows: Row[],
  guessFor: (values: string[]) => Guess,
): Row[] {
  const guess = guessFor(rows.map(({ value }) => value).filter((value) => value !== null));
  const guesses = new Float64Array(rows.length);
  let [least, greatest] = [Infinity, -Infinity];
  rows.forEach(({ value }, at) => {
    const guessed = (guesses[at] = value === null ? NaN : guess(value));
    if (!Number.isFinite(guessed)) return;
    least = Math.min(least, guessed);
    greatest = Math.max(greatest, guessed);
  });
  const lastStep = Math.floor(Number.MAX_SAFE_INTEGER / rows.length) - 2;
  const packed = guesses.map((guessed, at) => {
    const share = (guessed - least) / (greatest - least || 1);
    const step = share >= 0 && share <= 1 ? Math.floor(share * (lastStep - 1)) : lastStep;
    return step * rows.length + at;
  });
  const ordered: Row[] = [];
  for (const each of packed.sort()) ordered.push(rows[each % rows.length] as Row);
  return ordered;
}
