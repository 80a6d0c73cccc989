import type { Question } from '../../contracts/upload-rules.ts';
import type { GridRow } from '../read/grid.ts';
import { ask, quoted, STRICT_ASKS } from '../read/refusals.ts';
import { unwrapped } from './cells.ts';

/** Counting distinct values stops here, well past any number that changes a decision. */
const MOST_COUNTED = 100;
const ENOUGH_PROOFS = 3;
/**
 * Once the columns have this many distinct values, a single one is not enough to prove a choice.
 */
const ENOUGH_FOR_A_TYPO = 5;
/** Only a caller of the API can be without `strict` and get a warning, so both names are given. */
const OPTION_NAMES = {
  dateOrder: '"Date Order" (dateOrder)',
  decimalMark: '"Decimal Mark" (decimalMark)',
};

export interface Example {
  text: string;
  row: number;
}

/** The first of some values, and the distinct ones among them. */
interface Values {
  first: Example;
  distinct: Set<string>;
}

/** What a file's values say about a choice between two ways to read them. */
export interface Evidence<Choice extends string> {
  /** For each choice, the values that can only be read that way. */
  proofs: Map<Choice, Values>;
  /** The values that have a different meaning each way. */
  doubts: Values | undefined;
  /** How many distinct values the columns with a proof or a doubt have. */
  values: number;
}

/** A value proves one choice, is in doubt, or means the same either way. */
export type Verdict<Choice> = Choice | 'doubt' | undefined;

/** Something that a file can write in two ways: the order of day and month, or the decimal mark. */
export interface Ambiguity<Choice extends string> {
  field: 'dateOrder' | 'decimalMark';
  names: Record<Choice, string>;
  /** Asks which meaning a value in doubt has. */
  question: (doubt: Example) => Question;
}

export interface Settling<Choice> {
  saved: Choice | undefined;
  strict: boolean;
  warnings: Map<string, string>;
}

export function gather<Choice extends string>(
  rows: GridRow[],
  positions: number[],
  judge: (text: string, position: number) => Verdict<Choice>,
): Evidence<Choice> {
  const found = new Map<Choice | 'doubt', Values>();
  const columns = positions.map((position) => ({
    position,
    isRelevant: false,
    seen: new Set<string>(),
  }));
  for (const row of rows) {
    for (const column of columns) {
      const cell = row.cells[column.position];
      if (cell === undefined || row.fault) continue;
      if (typeof cell !== 'string') {
        if (cell.kind === 'number' && column.seen.size < ENOUGH_FOR_A_TYPO) {
          column.seen.add(cell.digits);
        }
        continue;
      }
      const text = unwrapped(cell).trim();
      if (text !== '' && column.seen.size < ENOUGH_FOR_A_TYPO) column.seen.add(text);
      const verdict = judge(text, column.position);
      if (!verdict) continue;
      column.isRelevant = true;
      const values = found.get(verdict);
      if (!values)
        found.set(verdict, { first: { text, row: row.number }, distinct: new Set([text]) });
      else if (values.distinct.size < MOST_COUNTED) values.distinct.add(text);
    }
  }
  const doubts = found.get('doubt');
  found.delete('doubt');
  const values = new Set(columns.flatMap(({ isRelevant, seen }) => (isRelevant ? [...seen] : [])))
    .size;
  return { proofs: found as Map<Choice, Values>, doubts, values };
}

export function cite({ text, row }: Example): string {
  return `${quoted(text)} in row ${row}`;
}

/** Whether so few values prove the choice that they may be typing mistakes. */
function isThin(proofs: number, doubts: number, values: number): boolean {
  if (proofs === 1 && doubts > 0 && values >= ENOUGH_FOR_A_TYPO) return true;
  return proofs < ENOUGH_PROOFS && proofs < (proofs + doubts) / 4;
}

function whichIsRight<Choice extends string>(
  ambiguity: Ambiguity<Choice>,
  conflict: string,
): Question {
  return {
    field: ambiguity.field,
    text: `${conflict} Which is right? Rows written the other way will be refused.`,
    choices: Object.entries<string>(ambiguity.names).map(([value, name]) => ({
      value,
      label: `With ${name}`,
    })),
  };
}

/**
 * Checks the configuration's saved answer against the file. Asks or warns if the file's values
 * contradict it.
 */
function checkSaved<Choice extends string>(
  ambiguity: Ambiguity<Choice>,
  { proofs, doubts }: Evidence<Choice>,
  saved: Choice,
  { strict, warnings }: Settling<Choice>,
): void {
  const [other, against] = [...proofs].find(([choice]) => choice !== saved) ?? [];
  if (!other || !against) return;
  const support = proofs.get(saved)?.distinct.size ?? 0;
  const conflict =
    `The configuration expects ${ambiguity.names[saved]}, ` +
    `but ${cite(against.first)} has ${ambiguity.names[other]}.`;
  const outweighed = doubts !== undefined && against.distinct.size >= support;
  if (support === 0 || (outweighed && strict)) throw ask(whichIsRight(ambiguity, conflict));
  if (!outweighed) return;
  const guess = `${cite(doubts.first)} is read as configured. If that is wrong, set ${OPTION_NAMES[ambiguity.field]}.`;
  warnings.set(ambiguity.field, `${conflict} ${guess} ${STRICT_ASKS}`);
}

/** The choice that is saved or that the file proves, if any. Asks where that cannot be trusted. */
export function settleChoice<Choice extends string>(
  ambiguity: Ambiguity<Choice>,
  evidence: Evidence<Choice>,
  settling: Settling<Choice>,
): Choice | undefined {
  if (settling.saved) {
    checkSaved(ambiguity, evidence, settling.saved, settling);
    return settling.saved;
  }
  const { proofs, doubts, values } = evidence;
  if (proofs.size > 1) {
    const both = [...proofs].map(
      ([way, { first }]) => `${cite(first)} has ${ambiguity.names[way]}`,
    );
    throw ask(whichIsRight(ambiguity, `${both.join(', but ')}.`));
  }
  const [proved, proof] = [...proofs][0] ?? [];
  if (!proved || !proof || !doubts) return proved;
  if (!isThin(proof.distinct.size, doubts.distinct.size, values)) return proved;

  const subject = proof.distinct.size > 1 ? 'and one other value show' : 'shows';
  const thin = `Only ${cite(proof.first)} ${subject} that the file has ${ambiguity.names[proved]}`;
  if (settling.strict) {
    const question = ambiguity.question(doubts.first);
    throw ask({ ...question, text: `${thin}, which may be a slip. ${question.text}` });
  }
  const guess = `${cite(doubts.first)} is read that way. If that is wrong, set ${OPTION_NAMES[ambiguity.field]}.`;
  settling.warnings.set(ambiguity.field, `${thin}, and ${guess} ${STRICT_ASKS}`);
  return proved;
}
