import type { Readable } from 'node:stream';
import type { FileFormat } from '../../contracts/auto-mail.ts';
import type { Cell, ValueType } from '../../contracts/rows.ts';
import { recordActivity } from '../../core/activity.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { fitText } from '../../sheets/export/excel-limits.ts';
import { rowStreamFrom } from '../../sheets/row-file/index.ts';
import { exportAnswer } from '../http/results.ts';
import type { Request } from '../http/route.ts';

/** How a view is exported: a column for each field, under the field's name in the API. */
export interface Sheet<T> {
  view: string;
  columns: Record<string, ValueType | { type: ValueType; of(record: T): unknown }>;
}

/** An export has no run to carry a warning, so a cell that a workbook cuts says so itself. */
function cellOf(value: unknown, format: FileFormat): Cell {
  if (value === null || value === undefined) return null;
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return format === 'xlsx' ? fitText(text) : text;
}

async function* rowsOf<T>(
  { columns }: Sheet<T>,
  batches: AsyncIterable<T[]> | Iterable<T[]>,
  format: FileFormat,
): AsyncGenerator<Cell[]> {
  const readers = Object.entries(columns).map(([name, column]) =>
    typeof column === 'string' ? (record: T) => record[name as keyof T] : column.of,
  );
  for await (const batch of batches) {
    for (const record of batch) yield readers.map((read) => cellOf(read(record), format));
    await new Promise(setImmediate);
  }
}

/** Puts the export on record, with what was asked for, and then streams it. */
export async function exportView<T>(
  { api, ctx, cause }: Pick<Request, 'api' | 'ctx' | 'cause'>,
  { format, asked }: { format: FileFormat; asked: object },
  sheet: Sheet<T>,
  batches: AsyncIterable<T[]> | Iterable<T[]>,
): Promise<Buffer | Readable> {
  const { view } = sheet;
  const data = { view, format, filter: JSON.stringify(asked) };
  await recordActivity(api, { type: 'AuditExported', data }, cause);
  const columns = Object.entries(sheet.columns).map(([name, column]) => ({
    name,
    type: typeof column === 'string' ? column : column.type,
  }));
  return exportAnswer(ctx, rowStreamFrom(columns, rowsOf(sheet, batches, format)), {
    format,
    fileName: `audit-${view}-${isoNow(api.clock).slice(0, 10)}`,
    sheetName: view,
  });
}
