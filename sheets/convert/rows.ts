import type { Refusal } from '../../contracts/errors.ts';
import { MAX_SHOWN_VALUE_LENGTH } from '../../contracts/limits.ts';
import type { Cell } from '../../contracts/rows.ts';
import { shorten } from '../../contracts/shorten.ts';
import { budget, overLimit } from '../read/budget.ts';
import { type GridRow, holdsValue, type RawCell, textOf } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import type { BadRow, GoodRow, PreparedUpload, UploadInput } from '../upload-types.ts';
import { cellConverter } from './cells.ts';
import type { Field } from './fields.ts';
import type { Problem, Reading } from './reading.ts';

/** Leaves room for the reason in one spreadsheet cell. */
const LONGEST_QUOTE = 30_000;

function errorOf(problem: Problem, title: string, cell: RawCell): string {
  const text = textOf(cell);
  return problem.message || `${title}: ${text ? quoted(text) : 'the cell'} ${problem.reason}`;
}

/**
 * A refused cell is reported in a form that does not depend on the file's decimal mark or day
 * order.
 */
function refusedText(problem: Problem, cell: RawCell): Cell {
  const text = problem.understood ?? textOf(cell);
  return text.trim() === '' ? null : text.replace(/[\0\p{Cs}]/gu, '\ufffd');
}

function wholeText({ cells }: GridRow): string {
  const text = Array.from(cells, textOf).join(' | ');
  return shorten(text, LONGEST_QUOTE).replace(/[\0\p{Cs}]/gu, '\ufffd');
}

/** The reasons for refused rows may be what exceeded the limit, so the message quotes the first. */
function grewTooFar(limit: number, [first]: BadRow[]): Refusal {
  return overLimit(limit, (size) =>
    first
      ? `Row ${first.row} is refused (${shorten(first.error, MAX_SHOWN_VALUE_LENGTH)}). With all such reasons, the rows take ${size}`
      : `Written out in full, the values take ${size}`,
  );
}

/** Converts every row. `positions` says where each field's cell is in a row. */
export function convertRows(
  rows: GridRow[],
  fields: Field[],
  positions: number[],
  reading: Reading,
  { bytes, limits: { maxUnpackedBytes } }: Pick<UploadInput, 'bytes' | 'limits'>,
): Pick<PreparedUpload, 'good' | 'bad' | 'roundedIn'> {
  const columns = fields.map((field, index) => ({
    title: field.title,
    position: positions[index] ?? 0,
    convert: cellConverter(field, reading),
  }));
  const good: GoodRow[] = [];
  const bad: BadRow[] = [];
  const roundedIn = new Map<number, number>();
  // Values can grow here: 1e300 has 301 digits. The limit applies to what is added to the file's
  // own size.
  const countBytes = budget(maxUnpackedBytes + bytes.length, () =>
    grewTooFar(maxUnpackedBytes, bad),
  );
  const counted = <Text extends Cell>(text: Text): Text => {
    countBytes(text?.length ?? 0);
    return text;
  };
  for (const row of rows) {
    const roundedBefore = reading.rounded;
    let errors: string[] | undefined;
    const cells = columns.map(({ title, position, convert }): Cell => {
      const cell = row.cells[position];
      const value = convert(cell);
      if (value === null || typeof value === 'string') return counted(value);
      if (!row.fault) (errors ??= []).push(counted(errorOf(value, title, cell)));
      return counted(refusedText(value, cell));
    });
    const error = row.fault ? counted(row.fault) : errors?.join('; ');
    if (error === undefined) {
      good.push({ row: row.number, cells });
      if (reading.rounded > roundedBefore)
        roundedIn.set(row.number, reading.rounded - roundedBefore);
    } else {
      bad.push({ row: row.number, error, cells, ...(row.fault && { misshapen: wholeText(row) }) });
      reading.rounded = roundedBefore;
    }
  }
  return { good, bad, roundedIn };
}

/** Sets aside the rows with nothing in the mapped columns, such as notes beside the table. */
export function rowsWithValues(
  rows: GridRow[],
  positions: number[],
  warnings: string[],
): GridRow[] {
  const kept = (row: GridRow): boolean =>
    row.fault !== undefined || positions.some((position) => holdsValue(row.cells[position]));
  const skipped = rows.filter((row) => !kept(row));
  if (!skipped[0]) return rows;
  warnings.push(
    `Some rows have no value in any mapped column (${skipped.length}, from row ` +
      `${skipped[0].number}). They are left out.`,
  );
  return rows.filter(kept);
}
