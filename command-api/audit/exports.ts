import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type { Condition } from '../../adapters/read-store/port.ts';
import { type FileFormat, fileFormat } from '../../contracts/auto-mail.ts';
import type { Cell, ValueType } from '../../contracts/rows.ts';
import { recordActivity } from '../../core/activity.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { everyRecord, readingNow } from '../../projections/audit/reading.ts';
import { type Chronology, inTrueOrder } from '../../projections/clock.ts';
import type { Page } from '../../projections/engine/conditions.ts';
import type { Projection, Stored } from '../../projections/engine/projection.ts';
import { fitText } from '../../sheets/export/excel-limits.ts';
import { rowStreamFrom } from '../../sheets/row-file/from-cells.ts';
import { exportAnswer } from '../http/downloads.ts';
import { listAnswer } from '../http/lists.ts';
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

/** With `format`, a view is answered whole, as a file. */
export const exportable: { format: z.ZodOptional<typeof fileFormat> } = {
  format: fileFormat.optional(),
};

export type ViewRequest = Request<
  unknown,
  unknown,
  { filter: object; page: Page; format?: FileFormat }
>;

export interface StoredView<Record, T> {
  projection: Projection<Record>;
  where: Condition[];
  /** The field with the position at which a record came, to keep later ones out of an export. */
  since?: string;
  chronology?: Chronology;
  present(record: Stored<Record>): T;
  sheet: Sheet<T>;
}

/** Answers a view that is one collection of the read models. */
export async function storedView<Record, T>(
  request: ViewRequest,
  { projection, where, since, chronology, present, sheet }: StoredView<Record, T>,
): Promise<unknown> {
  const { filter, page: asked, format } = request.query;
  const reading = await readingNow(request.api);
  const page = chronology
    ? await reading.read((models) =>
        inTrueOrder({ models, clock: request.api.clock }, asked, chronology),
      )
    : asked;
  if (!format) {
    const { items, total } = await reading.read((models) =>
      models.page(projection, { ...page, where }),
    );
    return listAnswer(request, sheet.view, { items: items.map(present), total });
  }
  async function* batches(): AsyncGenerator<T[]> {
    const asOfNow: Condition[] = since ? [{ op: 'lte', field: since, value: reading.end }] : [];
    const query = { where: [...where, ...asOfNow], sort: page.sort };
    for await (const batch of everyRecord(reading, projection, query)) yield batch.map(present);
  }
  return exportView(request, { format, asked: filter }, sheet, batches());
}
