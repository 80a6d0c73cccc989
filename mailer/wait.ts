// Holds a scheduled delivery back until its report's `waitUntil` is true.
import type { AutoMailDefinition } from '../contracts/auto-mail.ts';
import { deliveryMessages } from '../contracts/deliveries.ts';
import { placeholderNames } from '../contracts/parameter-uses.ts';
import { resolveParameters } from '../contracts/parameter-values.ts';
import { notATruthMessage, truthOf } from '../contracts/waiting.ts';
import { checkChosen } from '../core/choices/check.ts';
import { clockInDoubt } from '../core/clock/doubt.ts';
import { renewedRequest } from '../core/deliveries/requests.ts';
import { firstRowsRequest } from '../core/reports/preview.ts';
import type { DeliveryState } from '../domain/delivery-state.ts';
import type { AutoMail } from '../domain/reports.ts';
import { LONGEST_WAIT_MS } from '../domain/retries.ts';
import { readPage } from '../sheets/row-file/page.ts';
import { QueryError } from '../warehouse/errors.ts';
import type { Job, Mailer } from './job.ts';
import { askedOf } from './rows.ts';
import { Halt, verdictOn } from './trouble.ts';

const HOUR_MS = 60 * 60_000;

/** It holds a query slot only while the query runs. */
async function isTrue(
  mailer: Mailer,
  job: Job,
  definition: AutoMailDefinition,
  sql: string,
): Promise<boolean> {
  const { dataSourceId } = definition;
  const { signal } = job;
  const query = {
    ...askedOf(job, definition),
    parameters: resolveParameters(definition.parameters, {}),
    signal,
  };
  // Until the books are closed, the queries of other parameters' choices may have nothing to give.
  const usesChoices = definition.parameters.some(
    ({ name, choicesQuery }) => choicesQuery && placeholderNames(sql).has(name),
  );
  const [[cell] = []] = await mailer.querySlots.run({ dataSourceId }, signal, async () => {
    const checked = usesChoices
      ? { ...query, parameters: await checkChosen(mailer, query) }
      : query;
    const warehouse = await mailer.warehouses.open(dataSourceId);
    return readPage(await warehouse.query({ ...firstRowsRequest(mailer, checked, 0), sql }), {
      offset: 0,
      limit: 1,
    });
  });
  const truth = truthOf(cell);
  if (truth === null) throw new QueryError('sql', notATruthMessage(cell ?? ''));
  return truth;
}

/** Whether the condition is to be checked now, by this mailer, and how long it is until the next check. */
async function takeCheck(
  { state, config }: Mailer,
  job: Job,
): Promise<{ isDue: boolean; nextInMs: number }> {
  const { count, resetsInMs } = await state.increment(
    `wait/${job.delivery().id}`,
    config.limits.waitPollSeconds * 1000,
  );
  return {
    isDue: count === 1 || job.delivery().status !== 'waiting',
    nextInMs: Math.min(resetsInMs, LONGEST_WAIT_MS),
  };
}

async function isMet(mailer: Mailer, job: Job, definition: AutoMailDefinition): Promise<boolean> {
  if (!definition.waitUntil) return true;
  try {
    return await isTrue(mailer, job, definition, definition.waitUntil.query);
  } catch (cause) {
    throw verdictOn(cause, job).temporary
      ? cause
      : new Halt(deliveryMessages.waitFailed, { cause });
  }
}

function deadlineOf(
  { scheduledFor, waitDeadline }: DeliveryState,
  { waitUntil }: AutoMailDefinition,
): number {
  if (!waitUntil) return Date.parse(waitDeadline ?? scheduledFor);
  return Date.parse(scheduledFor) + waitUntil.hours * HOUR_MS;
}

/** One that never had to wait, and whose report is as it was, needs no event for it. */
async function release(mailer: Mailer, job: Job, report: AutoMail): Promise<void> {
  const delivery = job.delivery();
  if (delivery.waitDeadline === null && report.version === delivery.reportVersion) return;
  const request = await renewedRequest(mailer, report, delivery);
  await job.execute({ type: 'Release', request, byHand: false });
}

/**
 * Gives the time of its next look while the delivery must go on waiting, and otherwise `null`. What
 * it throws is the delivery's trouble. A wait can last days, so it follows the report as it is now.
 */
export async function holdBack(mailer: Mailer, job: Job, isAgain = false): Promise<string | null> {
  const { current: report } = await job.report();
  if (report.deleted) return null;
  const { definition, isActive } = report;
  const deadline = deadlineOf(job.delivery(), definition);
  const isLate = mailer.clock.now() >= deadline && !(await clockInDoubt(mailer));
  const { isDue, nextInMs } = await takeCheck(mailer, job);

  if (isActive && (isDue || isLate || isAgain) && (await isMet(mailer, job, definition))) {
    // The check may have taken minutes, and its answer is for the report as it was before.
    const { current } = await job.report();
    if (current.version !== report.version || current.deleted) return holdBack(mailer, job, true);
    await release(mailer, job, report);
    return null;
  }
  if (isLate && isActive) throw new Halt(deliveryMessages.waitRanOut);
  await job.execute(
    isLate ? { type: 'Lapse' } : { type: 'Hold', deadline: new Date(deadline).toISOString() },
  );
  if (job.delivery().status !== 'waiting') return null;
  const now = mailer.clock.now();
  const untilDeadline = deadline > now ? deadline - now : Infinity;
  return new Date(now + Math.min(nextInMs, untilDeadline)).toISOString();
}
