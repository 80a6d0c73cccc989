import type { TableColumn } from '../../contracts/tables.ts';
import type { DecimalMark, Question } from '../../contracts/upload-rules.ts';
import type { GridRow } from '../read/grid.ts';
import { ask } from '../read/refusals.ts';
import { decimalText } from './decimals.ts';
import {
  cite,
  type Example,
  gather,
  settleChoice,
  type Settling,
  type Verdict,
} from './evidence.ts';
import { parseNumberText } from './number-text.ts';
import { scaleOf } from './numbers.ts';

const MARKS = ['.', ','] as const;
const NAMES = { '.': 'a decimal point', ',': 'a decimal comma' };

function judge(text: string): Verdict<DecimalMark> {
  if (!/[.,][\d\-–]/.test(text)) return undefined;
  if (/^-?\d+\.\d\d?$/.test(text)) return '.';
  if (/^-?\d+,\d\d?$/.test(text)) return ',';
  const readings = parseNumberText(text)?.readings;
  if (!readings) return undefined;
  if (!readings['.'] || !readings[',']) return readings['.'] ? '.' : ',';
  return decimalText(readings['.']) === decimalText(readings[',']) ? undefined : 'doubt';
}

/**
 * The mark under which a value such as 1,200 is a thousand or more, when its column cannot hold the
 * three decimals of the other reading and the file's separator is usual for that mark.
 */
function markByColumn(
  text: string,
  column: TableColumn | undefined,
  separator: string | undefined,
  roundDecimals: boolean,
): DecimalMark | undefined {
  const scale = column && scaleOf(column);
  if (scale === undefined || scale >= 3 || (roundDecimals && scale > 0)) return undefined;
  if (text.includes('.')) return separator === ';' && scale === 0 ? ',' : undefined;
  return separator === ',' || (separator !== ';' && scale === 0) ? '.' : undefined;
}

function question({ text }: Example): Question {
  const readings = parseNumberText(text)?.readings;
  const meanings = MARKS.map((mark) => {
    const value = readings?.[mark];
    if (!value) return '';
    const decimal = text.includes(mark);
    return `${decimal ? 'with decimals' : 'with a thousands mark'} (${decimalText(value)})`;
  });
  return {
    field: 'decimalMark',
    text: `Is ${text} written ${meanings.join(' or ')}?`,
    choices: MARKS.map((value, index) => ({
      value,
      label: `The file uses ${NAMES[value]}: ${text} is written ${meanings[index]}`,
    })),
  };
}

/** The mark that is saved or that the file's numbers prove. Undefined when none depends on it. */
export function settleDecimalMark(
  rows: GridRow[],
  columns: Map<number, TableColumn>,
  separator: string | undefined,
  settling: Settling<DecimalMark> & { roundDecimals: boolean },
): DecimalMark | undefined {
  const suggested = new Set<DecimalMark | undefined>();
  const evidence = gather<DecimalMark>(rows, [...columns.keys()], (text, position) => {
    const verdict = judge(text);
    if (verdict === 'doubt') {
      suggested.add(markByColumn(text, columns.get(position), separator, settling.roundDecimals));
    }
    return verdict;
  });
  const settled = settleChoice(
    { field: 'decimalMark', names: NAMES, question },
    evidence,
    settling,
  );
  const doubt = evidence.doubts?.first;
  if (settled || !doubt) return settled;
  const [mark] = suggested;
  if (!mark || suggested.size > 1) throw ask(question(doubt));
  settling.warnings.set(
    'thousands',
    `${cite(doubt)} is read with a thousands mark, since its column cannot hold three decimals.`,
  );
  return mark;
}
