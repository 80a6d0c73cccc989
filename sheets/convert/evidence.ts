import type { Question } from '../../contracts/upload-rules.ts';
import type { GridRow } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { unwrapped } from './cells.ts';

export interface Example {
  text: string;
  row: number;
}

/** What a file's values say about a choice between two ways to read them. */
export interface Evidence<Choice extends string> {
  /** For each choice, the first value that can only be read that way. */
  proofs: Map<Choice, Example>;
  /** The first value that has a different meaning each way. */
  doubt?: Example;
}

/** A value proves one choice, is in doubt, or means the same either way. */
export type Verdict<Choice> = Choice | 'doubt' | undefined;

export function gather<Choice extends string>(
  rows: GridRow[],
  positions: number[],
  judge: (text: string, position: number) => Verdict<Choice>,
): Evidence<Choice> {
  const evidence: Evidence<Choice> = { proofs: new Map() };
  for (const row of rows) {
    for (const position of positions) {
      const cell = row.cells[position];
      if (typeof cell !== 'string' || row.fault) continue;
      const text = unwrapped(cell);
      const verdict = judge(text, position);
      if (verdict === 'doubt') evidence.doubt ??= { text, row: row.number };
      else if (verdict && !evidence.proofs.has(verdict)) {
        evidence.proofs.set(verdict, { text, row: row.number });
      }
    }
  }
  return evidence;
}

export function cite({ text, row }: Example): string {
  return `${quoted(text.trim())} in row ${row}`;
}

/** The question for a file that proves both choices. */
export function conflict<Choice extends string>(
  field: Question['field'],
  { proofs }: Evidence<Choice>,
  names: Record<Choice, string>,
): Question {
  const both = [...proofs].map(([choice, example]) => `${cite(example)} has ${names[choice]}`);
  return {
    field,
    text: `${both.join(', but ')}. Which is right? Rows written the other way will be refused.`,
    choices: [...proofs.keys()].map((value) => ({ value, label: `With ${names[value]}` })),
  };
}
