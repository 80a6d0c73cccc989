// Sorts what went wrong in an attempt into what may pass and what is final.
import { deliveryMessages } from '../contracts/deliveries.ts';
import { Refusal } from '../contracts/errors.ts';
import { executionMessages } from '../contracts/executions.ts';
import type { Core } from '../core/core.ts';
import { storeDetail } from '../core/runs/results.ts';
import { type Failure, failureOf } from '../core/runs/run-report.ts';
import { BurstColumnError } from '../core/splits/keys.ts';
import { TooManyMails } from '../core/splits/plan.ts';
import { UnknownColumn } from '../documents/mail/mail.ts';
import type { Trouble } from '../domain/delivery-ending.ts';
import { RowFileError } from '../sheets/row-file/format.ts';
import { type Job, newFileId } from './job.ts';

type Verdict = Omit<Trouble, 'detailFileId'>;

/** Ends a delivery for good. Its message goes into the log, and its `cause` into a file. */
export class Halt extends Error {
  override name = 'Halt';
}

/** A fault that we cannot name may pass, and a late report is better than none. */
const VERDICTS: Record<Failure['cause'], Verdict> = {
  query: { error: executionMessages.failed, temporary: false },
  limit: { error: executionMessages.failed, temporary: false },
  unreachable: { error: deliveryMessages.unreachable, temporary: true },
  interrupted: { error: deliveryMessages.fault, temporary: true },
  fault: { error: deliveryMessages.fault, temporary: true },
};

function finalWords(error: unknown, job: Job): string | undefined {
  if (error instanceof Halt || error instanceof TooManyMails) return error.message;
  if (error instanceof BurstColumnError)
    return job.delivery().fromData
      ? deliveryMessages.noSplitColumn
      : deliveryMessages.noBurstColumn;
  if (error instanceof UnknownColumn) return deliveryMessages.unknownColumn;
  const isGone =
    error instanceof RowFileError ||
    (error instanceof Refusal && error.body.code === 'file_expired');
  return isGone ? deliveryMessages.resultGone : undefined;
}

export function verdictOn(error: unknown, job: Job): Verdict {
  const words = finalWords(error, job);
  if (words) return { error: words, temporary: false };
  // A full disk is mended by an operator, and not by another query.
  if (error instanceof Refusal && error.status >= 500) return VERDICTS.fault;
  const { cause, isTransient } = failureOf(error);
  return isTransient ? { error: deliveryMessages.databaseBusy, temporary: true } : VERDICTS[cause];
}

/** Words that can quote data are kept in a file. `null` if the file store is the trouble itself. */
export function keepDetail(core: Core, detail: string): Promise<string | null> {
  const fileId = newFileId('error');
  return storeDetail(core, fileId, detail).then(
    () => fileId,
    () => null,
  );
}

export async function troubleOf(core: Core, job: Job, err: unknown): Promise<Trouble> {
  const verdict = verdictOn(err, job);
  if (err instanceof TooManyMails || (err instanceof Halt && !err.cause))
    return { ...verdict, detailFileId: null };
  const { cause, detail } = failureOf(err instanceof Halt ? err.cause : err);
  // What the database said of a query stays out of the log.
  if (verdict.temporary && cause !== 'query') {
    core.logger.warn({ err, deliveryId: job.delivery().id }, verdict.error);
  }
  return { ...verdict, detailFileId: await keepDetail(core, detail) };
}
