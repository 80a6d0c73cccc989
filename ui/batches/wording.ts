import {
  type Batch,
  type BatchCounts,
  batchMessages,
  nothingStored,
} from '../../contracts/batches.ts';
import { type Upload, uploadMessages } from '../../contracts/uploads.ts';
import { formatCount } from '../components/format.ts';

export interface Verdict {
  severity: 'success' | 'info' | 'warning' | 'error';
  text: string;
}

export function keyTitles(upload: Upload): string {
  const titles = upload.keyColumns.map(
    (key) => upload.columns.find(({ column }) => column === key)?.title ?? key,
  );
  return new Intl.ListFormat('en').format(titles);
}

/** What loading a file does to the table. */
export function effectOf(upload: Upload): string {
  if (upload.mode === 'insert') return 'Each row is added to the table.';
  if (upload.mode === 'upsert')
    return `A row updates the record with the same ${keyTitles(upload)}, or is added if there is none.`;
  return upload.keyColumns.length > 0
    ? `The file replaces the records that have the same ${keyTitles(upload)} as any of its rows.`
    : 'The file replaces every record in the table.';
}

function stored({ inserted, updated, deleted }: BatchCounts): string {
  const others = [updated > 0 && `${updated} updated`, deleted > 0 && `${deleted} deleted`];
  return [
    `${inserted} ${inserted === 1 ? 'record' : 'records'} inserted`,
    ...others.filter(Boolean),
  ].join(', ');
}

function verdictOfCheck({ failed, total, allOrNothing }: Batch): Verdict {
  if (failed === 0)
    return { severity: 'info', text: 'Check passed: every row is valid. Nothing is stored yet.' };
  const found = `Check found errors in ${failed} of ${formatCount(total, 'row')}.`;
  return {
    severity: 'warning',
    text: allOrNothing
      ? `${found} Nothing can be stored until they are fixed, because this upload is all or nothing.`
      : `${found} Nothing is stored yet.`,
  };
}

export function verdictOf(batch: Batch): Verdict {
  switch (batch.status) {
    case 'completed':
      return { severity: 'success', text: `Upload successful! ${stored(batch)}.` };
    case 'completed_with_errors':
      return {
        severity: 'warning',
        text: `Upload completed with errors: ${batch.successful} successful, ${batch.failed} failed.`,
      };
    case 'rejected':
      return {
        severity: 'error',
        text: `Nothing was stored: ${batch.failed} of ${formatCount(batch.total, 'row')} failed, and this upload is all or nothing.`,
      };
    case 'dry_run':
      return verdictOfCheck(batch);
    case 'running':
      return { severity: 'info', text: 'This file is still being loaded.' };
    case 'interrupted':
      return { severity: 'warning', text: batchMessages.interrupted };
    case 'failed':
      return { severity: 'error', text: nothingStored(batch.error ?? uploadMessages.failed) };
  }
}
