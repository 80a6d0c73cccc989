import type { z } from 'zod';
import type { Condition } from '../../adapters/read-store/port.ts';
import { type FileFormat, fileFormat } from '../../contracts/auto-mail.ts';
import { everyRecord, readingNow } from '../../projections/audit/reading.ts';
import { type Chronology, inTrueOrder } from '../../projections/clock.ts';
import type { Page } from '../../projections/engine/conditions.ts';
import type { Projection, Stored } from '../../projections/engine/projection.ts';
import { listAnswer } from '../http/lists.ts';
import type { Request } from '../http/route.ts';
import { exportView, type Sheet } from './exports.ts';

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
