import type { Attachment } from '../../adapters/mail/port.ts';
import type { FileFormat } from '../../contracts/auto-mail.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { CSV_CONTENT_TYPE, toCsv, toXlsx, XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';

/** A part's boundary and headers, with a long file name in them twice. */
export const PART_HEADER_BYTES = 2048;

const LINE = 76;
const LINE_END = 2;

function base64Bytes(bytes: number): number {
  const letters = 4 * Math.ceil(bytes / 3);
  return letters + LINE_END * Math.ceil(letters / LINE);
}

/** The most that a text takes in a mail, whether it goes as base64 or as quoted-printable. */
export function textBytes(text: string): number {
  const bytes = Buffer.byteLength(text);
  const plain = text.replace(/[^ -<>-~]/g, '').length;
  const quoted = plain + 3 * (bytes - plain);
  const softBreaks = 3 * Math.ceil(quoted / (LINE / 2));
  return Math.max(base64Bytes(bytes), quoted + softBreaks);
}

export interface Wanted {
  formats: FileFormat[];
  /** Without an extension. */
  fileName: string;
  sheetName: string;
  /** What the files may take of the mail, once encoded. */
  room: number;
}

/** Stops reading as soon as the file cannot fit. */
async function within(room: number, source: AsyncIterable<Uint8Array>): Promise<Buffer | null> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of source) {
    size += piece.length;
    if (base64Bytes(size) > room) return null;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** The files, or `null` if together they do not fit. */
export async function attachmentsOf(
  openRows: () => Promise<RowStream>,
  { formats, fileName, sheetName, room }: Wanted,
): Promise<Attachment[] | null> {
  const attachments: Attachment[] = [];
  let left = room;
  for (const format of formats) {
    const rows = await openRows();
    left -= PART_HEADER_BYTES;
    const content = await within(
      left,
      format === 'csv' ? toCsv(rows) : toXlsx(rows, { sheetName }),
    );
    if (!content) return null;
    left -= base64Bytes(content.length);
    const contentType = format === 'csv' ? CSV_CONTENT_TYPE : XLSX_CONTENT_TYPE;
    attachments.push({ fileName: `${fileName}.${format}`, contentType, content });
  }
  return attachments;
}
