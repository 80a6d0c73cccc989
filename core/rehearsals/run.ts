// Runs an auto-mail report's queries to learn who would get it, and sends nothing.
import { randomUUID } from 'node:crypto';
import { may } from '../../contracts/access.ts';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { invalid } from '../../contracts/errors.ts';
import { filesOf, type StoredResult } from '../../contracts/executions.ts';
import { rehearsalMessages } from '../../contracts/rehearsals.ts';
import { isSplit } from '../../contracts/reports.ts';
import type { Account } from '../../domain/accounts.ts';
import type { AutoMail } from '../../domain/reports.ts';
import { QueryError } from '../../warehouse/errors.ts';
import { recordActivity } from '../activity.ts';
import type { Core } from '../core.ts';
import { withMembers } from '../deliveries/members.ts';
import type { Cause } from '../journal/cause.ts';
import { partsOf } from '../runs/document.ts';
import { queryFailed } from '../runs/query-request.ts';
import { deleteResult } from '../runs/results.ts';
import { runReport } from '../runs/run-report.ts';
import { BurstColumnError } from '../splits/keys.ts';
import { planSplit, TooManyMails } from '../splits/plan.ts';
import { emptyShare, hasRows, type Split } from '../splits/shares.ts';

export const REHEARSAL_FILES = 'results/rehearsals/';

export interface Rehearser {
  account: Account;
  /** Aborts when the client has left. */
  signal: AbortSignal;
  cause: Cause;
}

export interface Rehearsed {
  id: string;
  result: StoredResult;
  /** The mails that would go out. A report that is not split has one at most. */
  split: Split;
}

/** The database's words and the result's columns can tell of any recipient's rows. */
function refusalFor(error: unknown, account: Account, definition: AutoMailDefinition): unknown {
  const isHidden = isSplit(definition) && !may(account, 'seeSplitDeliveries');
  if (error instanceof QueryError)
    return queryFailed(
      isHidden ? new QueryError(error.kind, rehearsalMessages.hiddenFailure) : error,
    );
  if (error instanceof BurstColumnError || error instanceof TooManyMails)
    return invalid({ burstColumn: isHidden ? rehearsalMessages.hiddenFailure : error.message });
  return error;
}

async function mailsOf(
  core: Core,
  report: AutoMail,
  request: DeliveryRequest,
  result: StoredResult,
): Promise<Split> {
  const { definition } = await withMembers(core, report);
  const { mailTo, mailCc } = definition;
  if (isSplit(definition)) {
    const splitting = { ...core.config.limits, listed: mailTo };
    const split = await planSplit(partsOf(core, definition, result), definition, splitting);
    return {
      ...split,
      shares: split.shares.filter((share) => hasRows(share) || !request.skipsEmpty),
    };
  }
  const rows = filesOf(result).map(({ rowCount }) => rowCount);
  const whole = { ...emptyShare('', mailTo, rows.length), cc: mailCc, rows };
  const goesOut = request.recipients.length > 0 && (hasRows(whole) || !request.skipsEmpty);
  return { shares: goesOut ? [whole] : [], unmatchedRows: 0, unmatched: [] };
}

/** The caller deletes the result, or leaves it to `forgetOldRehearsals`. */
export async function runRehearsal(
  core: Core,
  { account, signal, cause }: Rehearser,
  report: AutoMail,
  request: DeliveryRequest,
  { showsMails }: { showsMails: boolean },
): Promise<Rehearsed> {
  const { definition } = report;
  const { startDate, endDate, parameters } = request;
  const resource = {
    resourceType: report.kind,
    resourceId: report.id,
    resourceName: definition.name,
  };
  const id = randomUUID();
  const release = core.querySlots.takePlace(account.id);
  let result: StoredResult | undefined;
  try {
    await recordActivity(
      core,
      { type: 'ReportRehearsed', data: { ...resource, startDate, endDate, showsMails } },
      cause,
    );
    const fileId = `${REHEARSAL_FILES}${id}.rows`;
    result = await runReport(core, {
      definition,
      period: request,
      parameters,
      fileId,
      userId: account.id,
      signal,
    });
    return { id, result, split: await mailsOf(core, report, request, result) };
  } catch (error) {
    if (result) await deleteResult(core, result);
    throw refusalFor(error, account, definition);
  } finally {
    release();
  }
}
