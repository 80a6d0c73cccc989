import type { TableColumn } from '../../contracts/tables.ts';
import { type NumberCell, SPREADSHEET_DIGITS } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import {
  compareDecimals,
  type Decimal,
  decimalText,
  parseDecimal,
  roundTo,
  scaleForDigits,
  significantDigits,
} from './decimals.ts';
import { isShortened, LOST_DIGITS, workbookDecimal } from './lost-digits.ts';
import { parseNumberText } from './number-text.ts';
import { type Outcome, type Problem, type Reading, ROUNDING_HINT, warnOnce } from './reading.ts';

const FLOAT_DIGITS = 17;
/** By a float's bits: the smallest and largest sizes at which it keeps all its digits. */
const FLOAT_RANGES = { 32: [1.17549e-38, 3.4028235e38], 64: [1e-307, Number.MAX_VALUE] } as const;

export function scaleOf(column: TableColumn): number | undefined {
  return column.type === 'integer' ? 0 : column.scale;
}

function isFloat(column: TableColumn): boolean {
  return column.floatBits !== undefined;
}

/** 100.1 - 100 is 0.0999999999999943: all of a float's digits, and next to a rounder number. */
function isNoise(value: Decimal, scale: number, fromCell: boolean): boolean {
  const digits = significantDigits(value);
  const fewest = fromCell ? SPREADSHEET_DIGITS - 2 : SPREADSHEET_DIGITS;
  const dropped = value.fraction.slice(scale);
  return digits >= fewest && digits <= FLOAT_DIGITS && /^(?:0{5}|9{5})/.test(dropped);
}

/** Why the value cannot be stored as it is, and the decimals to round to so that it can. */
function excess(
  value: Decimal,
  column: TableColumn,
): { reason: string; scale: number } | undefined {
  const scale = scaleOf(column);
  if (scale !== undefined && scale < 0) {
    const step = 10n ** BigInt(-scale);
    const fits = value.fraction === '' && BigInt(value.whole) % step === 0n;
    return fits ? undefined : { scale, reason: `is not a multiple of ${step}` };
  }
  if (scale !== undefined && value.fraction.length > scale) {
    return {
      scale,
      reason: scale > 0 ? `has more than ${scale} decimals` : 'is not a whole number',
    };
  }
  const most = column.significantDigits;
  if (most === undefined || significantDigits(value) <= most) return undefined;
  // A double gives back all 17 digits of a number that was printed from one.
  const printed = decimalText(value) === String(Number(decimalText(value)));
  if (printed && most >= SPREADSHEET_DIGITS && isFloat(column)) return undefined;
  const reason = `has more than the ${most} digits that the column keeps`;
  return { reason, scale: scaleForDigits(value, most) };
}

function outOfRange(value: Decimal, column: TableColumn): string | undefined {
  const { min, max, precision, scale = 0, declaredType } = column;
  const [least, most] = [parseDecimal(min ?? ''), parseDecimal(max ?? '')];
  if (least && most) {
    const outside = compareDecimals(value, least) < 0 || compareDecimals(value, most) > 0;
    return outside ? `is outside the range of ${declaredType}, ${min} to ${max}` : undefined;
  }
  const float = Math.abs(Number(decimalText(value)));
  const [smallest, largest] = FLOAT_RANGES[column.floatBits ?? 64];
  const beyondFloats = float > largest || (float < smallest && value.fraction !== '');
  if (column.significantDigits !== undefined && beyondFloats) {
    return `is outside the range of ${declaredType}`;
  }
  // Below 1 this is negative: a numeric(2,4) needs two zeros after the mark.
  const wholeDigits = value.whole.length || -value.fraction.search(/[1-9]/);
  const tooLarge = precision !== undefined && float !== 0 && wholeDigits > precision - scale;
  return tooLarge ? `is too large for ${declaredType}` : undefined;
}

function fit(exact: Decimal, fromCell: boolean, column: TableColumn, reading: Reading): Outcome {
  const refuse = (reason: string): Problem => ({ reason, understood: decimalText(exact) });
  let value = exact;
  let rounded = false;
  for (let over = excess(value, column); over; over = excess(value, column)) {
    if (over.scale < 0) return refuse(over.reason);
    const noise = over.scale === scaleOf(column) && isNoise(value, over.scale, fromCell);
    if (!noise && !reading.roundDecimals) return refuse(`${over.reason}. ${ROUNDING_HINT}`);
    rounded ||= !noise;
    value = roundTo(exact, over.scale);
  }
  const outside = outOfRange(value, column);
  if (outside) return refuse(outside);
  if (rounded) reading.rounded++;
  return decimalText(value, scaleOf(column));
}

/** Matches the numbers that are canonical and sure to fit, which need no work. */
function plainPattern(column: TableColumn): RegExp {
  const scale = scaleOf(column);
  const decimals = scale ?? 6;
  const room = Math.min(
    Math.min(column.significantDigits ?? Infinity, SPREADSHEET_DIGITS) - decimals,
    column.precision === undefined ? Infinity : column.precision - (scale ?? 0),
    column.max === undefined ? Infinity : column.max.length - 1,
  );
  // Few digits are not enough where the range starts above zero: MySQL stores the year 25 as 2025.
  if (room < 1 || decimals < 0 || Number(column.min) > 0) return /(?!)/;
  const sign = column.min === '0' ? '' : '(?:-(?!0))?';
  const exactly = decimals > 0 ? `\\.\\d{${decimals}}` : '';
  const fraction = scale === undefined ? '(?:\\.\\d{0,5}[1-9])?' : exactly;
  return new RegExp(`^${sign}(?:0|[1-9]\\d{0,${room - 1}})${fraction}$`);
}

export function numberConverter(
  column: TableColumn,
  reading: Reading,
): (cell: string | NumberCell) => Outcome {
  const plain = plainPattern(column);
  const whole = scaleOf(column) === 0;
  const percentInWhole = { reason: 'is a percentage, and the column holds whole numbers' };
  let firstCurrency: string | undefined;

  function fromCell(cell: NumberCell): Outcome {
    if (cell.percent && whole) {
      return {
        ...percentInWhole,
        understood: `${Number((Number(cell.digits) * 100).toPrecision(15))}%`,
      };
    }
    if (plain.test(cell.digits)) return cell.digits;
    const value = workbookDecimal(cell.digits, isFloat(column));
    return 'reason' in value ? value : fit(value, true, column, reading);
  }

  function fromText(text: string): Outcome {
    const comma = reading.decimalMark === ',';
    const pointed = comma ? text.replace(',', '.') : text;
    if (plain.test(pointed) && !(comma && text.includes('.'))) return pointed;
    const parsed = parseNumberText(text);
    if (!parsed) return { reason: whole ? 'is not a whole number' : 'is not a number' };
    const mark = reading.decimalMark ?? '.';
    const value = parsed.readings[mark];
    if (!value) return { reason: `is not a number with "${mark}" as the decimal mark` };
    if (!isFloat(column) && isShortened(text.trim())) {
      // Excel shortens a long number to six digits and an exponent. With fewer digits, the value
      // may really be a round amount.
      if (whole || significantDigits(value) >= 6) return { reason: LOST_DIGITS };
      warnOnce(reading, 'exponent', () => {
        return `${quoted(text)} is stored as ${decimalText(value)}. A spreadsheet may have shortened it.`;
      });
    }
    if (parsed.percent) {
      if (whole) return percentInWhole;
      warnOnce(reading, 'percent', () => {
        return `Percentages are stored as fractions: ${quoted(text)} is ${decimalText(value)}.`;
      });
    }
    if (parsed.currency && column.currency && parsed.currency !== column.currency) {
      warnOnce(reading, `own currency ${column.name}`, () => {
        return `Only the number of ${quoted(text)} is stored, and the database shows ${column.name} in ${column.currency}.`;
      });
    }
    firstCurrency ??= parsed.currency;
    if (parsed.currency && parsed.currency !== firstCurrency) {
      warnOnce(reading, `currency ${column.name}`, () => {
        return `The amounts for ${column.name} are in more than one currency (${firstCurrency} and ${parsed.currency}). Only the numbers are stored.`;
      });
    }
    return fit(value, false, column, reading);
  }

  return (cell) => (typeof cell === 'string' ? fromText(cell) : fromCell(cell));
}
