import { z } from 'zod';
import { resultColumn, type ResultColumn } from '../../contracts/rows.ts';
import { parsed } from '../../contracts/validation.ts';

/*
 * A row file is UTF-8 text in three parts:
 *
 *   {"format":"almanac-rows","version":1,"columns":[{"name":"id","type":"integer"}]}
 *   the rows, as in a RowChunk
 *   \.{"rows":2,"crc32":123456789}
 *
 * The last line shows that the file is whole, even if it was cut between two rows. No row starts
 * with `\.`, because a value's backslashes are doubled. The checksum covers every earlier byte.
 */
const FORMAT = 'almanac-rows';
const VERSION = 1;
export const END_MARK = '\\.';

const anyVersion = z.object({ format: z.literal(FORMAT), version: z.number().int().positive() });
const version1 = z.object({ columns: z.array(resultColumn) });

export class RowFileError extends Error {
  override name = 'RowFileError';
}

export function damaged(reason: string): RowFileError {
  return new RowFileError(`The stored result is damaged: ${reason}`);
}

export function headerLine(columns: readonly ResultColumn[]): Buffer {
  const stored = columns.map(({ name, type, scale, holdsNumbers }) => ({
    name,
    type,
    scale,
    holdsNumbers,
  }));
  return Buffer.from(JSON.stringify({ format: FORMAT, version: VERSION, columns: stored }) + '\n');
}

export function endLine(rows: number, crc32: number): Buffer {
  return Buffer.from(`${END_MARK}${JSON.stringify({ rows, crc32 })}\n`);
}

export function parseHeader(line: Buffer): ResultColumn[] {
  const json = line.toString();
  const identity = parsed(anyVersion, json);
  if (!identity) throw damaged('it does not start like a row file');
  if (identity.version > VERSION) {
    throw new RowFileError(
      `The stored result has format version ${identity.version}, and this Almanac reads up ` +
        `to version ${VERSION}. Upgrade Almanac to open it.`,
    );
  }
  const header = parsed(version1, json);
  if (!header) throw damaged('its list of columns cannot be read');
  return header.columns;
}
