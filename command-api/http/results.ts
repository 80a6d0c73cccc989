import type { Readable } from 'node:stream';
import type { Context } from 'koa';
import { z } from 'zod';
import { type FileFormat, fileFormat } from '../../contracts/auto-mail.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { CSV_CONTENT_TYPE, toCsv, toXlsx, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { fileAnswer } from './files.ts';

export const formatQuery = z.object({ format: fileFormat.default('csv') });

/** Streams rows as a CSV or XLSX download. `fileName` has no extension. */
export function exportAnswer(
  ctx: Context,
  rows: RowStream,
  { format, fileName, sheetName }: { format: FileFormat; fileName: string; sheetName: string },
): Buffer | Readable {
  const file =
    format === 'csv'
      ? { contentType: CSV_CONTENT_TYPE, content: toCsv(rows) }
      : { contentType: XLSX_CONTENT_TYPE, content: toXlsx(rows, { sheetName }) };
  return fileAnswer(ctx, { ...file, fileName: `${fileName}.${format}` });
}
