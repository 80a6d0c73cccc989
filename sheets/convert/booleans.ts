import type { NumberCell } from '../read/grid.ts';
import type { Outcome } from './reading.ts';

/** The last words of each list are what Excel saves for a boolean cell in other languages. */
const WORDS = new Map([
  ...'true t yes y 1 1.0 wahr vrai verdadero vero verdadeiro waar'
    .split(' ')
    .map((word) => [word, 'true'] as const),
  ...'false f no n 0 0.0 falsch faux falso onwaar'
    .split(' ')
    .map((word) => [word, 'false'] as const),
]);

export function convertBoolean(cell: string | NumberCell): Outcome {
  const text = typeof cell === 'string' ? cell : String(Number(cell.digits));
  const value = WORDS.get(text) ?? WORDS.get(text.trim().toLowerCase());
  return value ?? { reason: 'is not true or false (true/false, t/f, yes/no, y/n or 1/0)' };
}
