import type { DateOrder, Question } from '../../contracts/upload-rules.ts';
import type { GridRow } from '../read/grid.ts';
import { ask } from '../read/refusals.ts';
import { parseDateText, USUAL_DATE } from './date-text.ts';
import { conflict, type Example, gather, type Verdict } from './evidence.ts';

const ORDERS = ['DMY', 'MDY'] as const;
const NAMES = { DMY: 'the day first', MDY: 'the month first' };
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function judge(text: string): Verdict<DateOrder> {
  if (/^\d{4}/.test(text)) return undefined;
  const parsed = parseDateText(text);
  if (!parsed) return undefined;
  const { DMY, MDY } = parsed.readings;
  if (parsed.yearInDoubt) return 'doubt';
  if (DMY && MDY) return DMY === MDY ? undefined : 'doubt';
  return DMY ? 'DMY' : 'MDY';
}

/** Passes over the usual dates that could only repeat a verdict already given. */
function quickJudge(): (text: string) => Verdict<DateOrder> {
  const given = new Set<Verdict<DateOrder>>();
  return (text) => {
    const [, first, , second] = USUAL_DATE.exec(text) ?? [];
    const dayFirst = Number(first) > 12 ? 'DMY' : 'doubt';
    if (first && given.has(Number(second) > 12 ? 'MDY' : dayFirst)) return undefined;
    const verdict = judge(text);
    given.add(verdict);
    return verdict;
  };
}

function inWords(iso: string, order: DateOrder): string {
  const date = new Date(iso);
  const rule = new Intl.PluralRules('en', { type: 'ordinal' }).select(date.getUTCDate());
  const day = `${date.getUTCDate()}${SUFFIXES[rule] ?? 'th'}`;
  const month = date.toLocaleString('en', { month: 'long', timeZone: 'UTC' });
  return order === 'DMY' ? `the ${day} of ${month}` : `${month} ${day}`;
}

function question({ text }: Example): Question {
  const parsed = parseDateText(text);
  const choices = ORDERS.flatMap((value) => {
    const date = parsed?.readings[value];
    if (!date) return [];
    const words = inWords(date, value) + (parsed.yearInDoubt ? ` ${date.slice(0, 4)}` : '');
    return [{ value, words, label: `With ${NAMES[value]}: ${words}` }];
  });
  const hint = parsed?.yearInDoubt ? ' If the year comes first, write it with four digits.' : '';
  return {
    field: 'dateOrder',
    text: `Is ${text.trim()} ${choices.map(({ words }) => words).join(' or ')}?${hint}`,
    choices: choices.map(({ value, label }) => ({ value, label })),
  };
}

/** The order that the file's dates prove. Undefined when none of them depends on it. */
export function settleDateOrder(rows: GridRow[], positions: number[]): DateOrder | undefined {
  const evidence = gather(rows, positions, quickJudge());
  if (evidence.proofs.size > 1) throw ask(conflict('dateOrder', evidence, NAMES));
  const [proved] = evidence.proofs.keys();
  if (!proved && evidence.doubt) throw ask(question(evidence.doubt));
  return proved;
}
