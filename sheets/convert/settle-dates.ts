import type { DateOrder, Question } from '../../contracts/upload-rules.ts';
import type { GridRow } from '../read/grid.ts';
import { ask } from '../read/refusals.ts';
import { parseDateText, USUAL_DATE } from './date-text.ts';
import { type Example, gather, settleChoice, type Settling, type Verdict } from './evidence.ts';

const ORDERS = ['DMY', 'MDY'] as const;
const NAMES = { DMY: 'the day first', MDY: 'the month first' };
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function judge(text: string): Verdict<DateOrder> {
  if (/^\d{4}/.test(text)) return undefined;
  const usual = USUAL_DATE.exec(text);
  const [first, second] = [Number(usual?.[1]), Number(usual?.[3])];
  // Every month has these days, so the usual dates need no calendar.
  if (first && second && Math.min(first, second) <= 12 && Math.max(first, second) <= 28) {
    if (first > 12 || second > 12) return first > 12 ? 'DMY' : 'MDY';
    return first === second ? undefined : 'doubt';
  }
  const parsed = parseDateText(text);
  if (!parsed) return undefined;
  const { DMY, MDY } = parsed.readings;
  if (parsed.yearInDoubt) return 'doubt';
  if (DMY && MDY) return DMY === MDY ? undefined : 'doubt';
  return DMY ? 'DMY' : 'MDY';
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
    text: `Is ${text} ${choices.map(({ words }) => words).join(' or ')}?${hint}`,
    choices: choices.map(({ value, label }) => ({ value, label })),
  };
}

/** The order that is saved or that the file's dates prove. Undefined when none depends on it. */
export function settleDateOrder(
  rows: GridRow[],
  positions: number[],
  settling: Settling<DateOrder>,
): DateOrder | undefined {
  const evidence = gather(rows, positions, judge);
  const order = settleChoice({ field: 'dateOrder', names: NAMES, question }, evidence, settling);
  if (!order && evidence.doubts) throw ask(question(evidence.doubts.first));
  return order;
}
