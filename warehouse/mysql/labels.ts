import { refusal } from '../load/messages.ts';
import type { Target } from '../load/session.ts';
import type { LoadRow, RefusedRow } from '../port.ts';

const ESCAPES: Record<string, string> = { "''": "'", '\\\\': '\\', '\\n': '\n', '\\r': '\r' };

/** The labels in `enum('a','b')`. */
function labelsOf(declaredType: string): string[] {
  return [...declaredType.matchAll(/'((?:[^']|'')*)'/g)].map(([, label = '']) =>
    label.replace(/''|\\[\\nr]/g, (escape) => ESCAPES[escape] ?? escape),
  );
}

/** The server's catalog shows an emoji as `?`. */
function comparable(label: string): string {
  return label
    .trimEnd()
    .toLowerCase()
    .replace(/[\u{10000}-\u{10ffff}]/gu, '?');
}

/**
 * Refuses the values that are not labels of their ENUM or SET. Even in strict mode, the server would
 * take `2` for the second label, and `Bär` for `Bar`.
 */
export function unknownLabels({ columns }: Target, rows: readonly LoadRow[]): RefusedRow[] {
  return columns.flatMap(({ name, declaredType, index }) => {
    if (!/^(enum|set)\(/.test(declaredType)) return [];
    const labels = labelsOf(declaredType);
    const known = new Set(labels.map(comparable));
    return rows.flatMap(({ row, cells }) => {
      const cell = cells[index] ?? null;
      if (cell === null) return [];
      const given = declaredType.startsWith('set') ? cell.split(',') : [cell];
      const unknown = given.find((label) => !known.has(comparable(label)));
      return unknown === undefined
        ? []
        : { row, message: refusal.unknownLabel(name, unknown, labels) };
    });
  });
}
