import type { TableColumn } from '../contracts/tables.ts';
import { type Field, fieldsOf, holdsDates, holdsNumbers } from './convert/fields.ts';
import type { Reading } from './convert/reading.ts';
import { markMisshapenRows } from './convert/row-shapes.ts';
import { convertRows, rowsWithValues } from './convert/rows.ts';
import { settleDateOrder } from './convert/settle-dates.ts';
import { settleDecimalMark } from './convert/settle-numbers.ts';
import { markTotals } from './convert/totals.ts';
import { type FileTable, readTable } from './read/read-table.ts';
import { noRows } from './read/refusals.ts';
import type { PreparedUpload, UploadInput, UploadOptions } from './upload-types.ts';

/**
 * Decides how to read dates and numbers: by the user's answers, or else by the file's values. Asks
 * if neither is enough.
 */
function settle(table: FileTable, fields: Field[], options: UploadOptions): Reading {
  const { rows, positions, detected } = table;
  const columnsThat = (hold: (column: TableColumn) => boolean): Map<number, TableColumn> => {
    const all = fields.map(({ readAs }, index) => [positions[index] ?? 0, readAs] as const);
    return new Map(all.filter(([, column]) => hold(column)));
  };
  const { saved, strict = false, roundDecimals, timeZone } = options;
  const warnings = new Map<string, string>();
  const settling = { strict, roundDecimals, warnings };
  const dates = [...columnsThat(holdsDates).keys()];
  const numbers = columnsThat(holdsNumbers);
  return {
    dateOrder:
      options.dateOrder ?? settleDateOrder(rows, dates, { ...settling, saved: saved?.dateOrder }),
    decimalMark:
      options.decimalMark ??
      settleDecimalMark(rows, numbers, detected.separator, {
        ...settling,
        saved: saved?.decimalMark,
      }),
    date1904: table.date1904,
    fromCsv: detected.format === 'csv',
    roundDecimals,
    timeZone,
    rounded: 0,
    warnings,
  };
}

/**
 * Reads a file into canonical rows for a table, and says why each other row is refused. Throws a
 * `Refusal` when nothing may be stored: 413 past a limit, and 422 for a fault or a doubt.
 */
export async function prepareUpload(input: UploadInput): Promise<PreparedUpload> {
  const fields = fieldsOf(input);
  const titles = fields.map((field) => field.title);
  const table = await readTable(input.bytes, titles, input.options, input.limits);
  const { positions, warnings } = table;
  markMisshapenRows(table, input.options);
  const reading = settle(table, fields, input.options);
  warnings.push(...markTotals(table.rows, reading.decimalMark ?? '.'));
  const rows = rowsWithValues(table.rows, positions, warnings);
  if (rows.length === 0) {
    throw noRows(`${input.fileName} has no data below its header in row ${table.header.number}.`);
  }
  const converted = convertRows(rows, fields, positions, reading, input);
  const { dateOrder, decimalMark, rounded } = reading;
  return {
    detected: {
      ...table.detected,
      ...(dateOrder && { dateOrder }),
      ...(decimalMark && { decimalMark }),
    },
    warnings: [...warnings, ...reading.warnings.values()],
    rounded,
    ...converted,
  };
}
