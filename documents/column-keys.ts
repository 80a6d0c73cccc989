import { cutText } from '../contracts/shorten.ts';
import type { Table } from './table.ts';

/** A key travels in an address, and a pivot's heading is data of any length. */
const LONGEST = 300;

/** The names by which a sort or a filter tells a table's columns apart. */
export function columnKeys({ columns, keyCount }: Pick<Table, 'columns' | 'keyCount'>): string[] {
  const names = columns.map(({ name, label }, at) =>
    cutText(at < (keyCount ?? Infinity) ? name : `${name}:${label}`, LONGEST),
  );
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    if (counts.get(name) === 1) return name;
    let number = (lastNumbers.get(name) ?? 0) + 1;
    while (counts.has(`${name}#${number}`)) number++;
    lastNumbers.set(name, number);
    return `${name}#${number}`;
  });
}
