import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { Refusal } from '../../contracts/errors.ts';
import { filesOf, type StoredResult, type StoredRows } from '../../contracts/executions.ts';
import type { RowStream } from '../../contracts/rows.ts';
import { readRowFile } from '../../sheets/row-file/read.ts';
import type { Core } from '../core.ts';

type Files = Pick<Core, 'files'>;

const MAX_DETAIL_LENGTH = 4000;
const SMALL_RESULT_BYTES = 64 * 1024;

export function fileExpired(): Refusal {
  return new Refusal(
    404,
    'file_expired',
    'This file is past its retention time, and has been cleaned up.',
  );
}

/** The file stays open until the stream has been read to its end or closed. */
export async function openResult(
  { files }: Files,
  { fileId }: Pick<StoredRows, 'fileId'>,
): Promise<RowStream> {
  const file = await files.read(fileId);
  if (!file) throw fileExpired();
  return readRowFile(file);
}

/** For a result that is read several times. A small one is fetched from the store only once. */
export function resultOpener(core: Files, result: StoredRows): () => Promise<RowStream> {
  if (result.bytes > SMALL_RESULT_BYTES) return () => openResult(core, result);
  let pieces: Uint8Array[] | undefined;
  return async () => {
    if (!pieces) {
      const file = await core.files.read(result.fileId);
      if (!file) throw fileExpired();
      pieces = await Readable.from(file).toArray();
    }
    return readRowFile(Readable.from(pieces));
  };
}

export async function deleteResult({ files }: Files, result: StoredResult): Promise<void> {
  for (const { fileId } of filesOf(result)) await files.delete(fileId);
  if (result.labelsFileId) await files.delete(result.labelsFileId);
}

/** Keeps a database's error text, which can quote data, with the run's files. */
export async function storeDetail({ files }: Files, fileId: string, detail: string): Promise<void> {
  await files.write(fileId, [Buffer.from(detail.slice(0, MAX_DETAIL_LENGTH))]);
}

export async function readDetail({ files }: Files, fileId: string | null): Promise<string | null> {
  const file = fileId ? await files.read(fileId) : null;
  return file && text(file);
}

export async function storeJson({ files }: Files, fileId: string, value: unknown): Promise<void> {
  await files.write(fileId, [Buffer.from(JSON.stringify(value))]);
}

/** `null` once the file has been cleaned up. */
export async function readJson<T>({ files }: Files, fileId: string): Promise<T | null> {
  const file = await files.read(fileId);
  return file && ((await json(file)) as T);
}
