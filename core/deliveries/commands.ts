import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Person } from '../../contracts/access.ts';
import { checkRange } from '../../contracts/date-range.ts';
import { deliveryMessages, type runRequest } from '../../contracts/deliveries.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { busy, CHANGED_SINCE_CHECK, conflict, invalid } from '../../contracts/errors.ts';
import { defaultValueOf, valuesByName } from '../../contracts/parameter-values.ts';
import type { ParameterValues } from '../../contracts/parameters.ts';
import { resendMessages, type ResendPlan, type ResendRequest } from '../../contracts/resend.ts';
import { periodEndedBy } from '../../contracts/schedule.ts';
import type { Account } from '../../domain/accounts.ts';
import {
  type DeliveryCommand,
  deliveryDecider,
  type DeliveryState,
  deliveryStream,
} from '../../domain/deliveries.ts';
import { type AutoMail, checkActive } from '../../domain/reports.ts';
import { checkAsked } from '../choices/check.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { loadVersions } from '../reports/versions.ts';
import { checkRecipients } from './addresses.ts';
import { requestFor } from './requests.ts';
import { type DeliveryOfReport, planResend, type ResendSubject } from './resend-plan.ts';

/** What is sent is what the sender saw, if they say which version of the report that was. */
function checkAsShown({ version }: AutoMail, shown: number | undefined): void {
  if (shown === undefined || shown === version) return;
  throw conflict('stale_version', deliveryMessages.reportChanged);
}

/** Who asks for a delivery. */
export interface Sender {
  account: Account;
  /** How many deliveries of the report people asked for and are not finished, by the read models. */
  unfinished: number;
  cause: Cause;
}

/** Starts a delivery that someone asked for. A repeat gets the first, whatever has changed since. */
async function startDelivery(
  { journal, config }: Core,
  { unfinished, cause }: Sender,
  commandFor: (deliveryId: string) => DeliveryCommand | Promise<DeliveryCommand>,
): Promise<DeliveryState> {
  const { maxWaitingRuns } = config.limits;
  async function prepare(): Promise<DeliveryCommand> {
    const command = await commandFor(cause.commandId);
    if (unfinished < maxWaitingRuns) return command;
    throw busy(
      `Too many deliveries of this report are unfinished: the limit is ${maxWaitingRuns} (MAX_WAITING_RUNS).`,
    );
  }
  const stream = deliveryStream(cause.commandId);
  const { state } = await journal.execute(stream, deliveryDecider, prepare, cause);
  if (!state) throw new Error(`${stream} was not started`);
  return state;
}

type RunRequest = z.infer<typeof runRequest>;

/** A delivery for now: for the dates given, or else for the period that has just ended. */
async function requestNow(
  core: Core,
  { account }: Sender,
  report: AutoMail,
  run: RunRequest & Pick<DeliveryRequest, 'deliveryId' | 'trigger'>,
): Promise<DeliveryRequest> {
  const { definition } = report;
  const { startDate, endDate } = run;
  checkAsShown(report, run.version);
  checkRange(run, definition);
  const at = isoNow(core.clock);
  const period = startDate && endDate ? { startDate, endDate } : periodEndedBy(definition, at);
  const request = requestFor(report, run, { at, ...period }, run.parameters);
  await checkAsked(core, account, { definition, period, parameters: request.parameters });
  return request;
}

export function sendNow(
  core: Core,
  sender: Sender,
  report: AutoMail,
  run: RunRequest,
): Promise<DeliveryState> {
  return startDelivery(core, sender, async (deliveryId) => {
    checkActive(report);
    const request = await requestNow(core, sender, report, {
      ...run,
      deliveryId,
      trigger: 'manual',
    });
    return { type: 'Request', request };
  });
}

/** A test goes to the sender alone, and works while the report is paused. */
export function sendTest(
  core: Core,
  sender: Sender,
  report: AutoMail,
  run: RunRequest,
): Promise<DeliveryState> {
  return startDelivery(core, sender, async (deliveryId) => {
    const request = await requestNow(core, sender, report, { ...run, deliveryId, trigger: 'test' });
    const recipients = [sender.account.email];
    checkRecipients(core.config, { recipients });
    return { type: 'Request', request: { ...request, recipients } };
  });
}

type Candidates = ResendPlan['recipients'];

function choose(candidates: Candidates, asked: string[] | undefined): Candidates {
  if (!asked) {
    const defaults = candidates.filter(({ isDefault }) => isDefault);
    if (defaults.length === 0) throw conflict('no_recipients', resendMessages.noRecipients);
    return defaults;
  }
  const known = new Map(candidates.map((each) => [each.address.toLowerCase(), each]));
  const strangers = asked.filter((address) => !known.has(address.toLowerCase()));
  if (strangers.length > 0) throw invalid({ recipients: resendMessages.strangers(strangers) });
  return [...new Set(asked.flatMap((address) => known.get(address.toLowerCase()) ?? []))];
}

/** The values that the run was given in place of its defaults, which may have been mended since. */
async function givenValues(core: Core, { delivery }: DeliveryOfReport): Promise<ParameterValues> {
  const declared = (await loadVersions(core, delivery)).asked?.definition.parameters ?? [];
  const defaults = new Map(declared.map((each) => [each.name, defaultValueOf(each)]));
  return valuesByName(
    delivery.parameters.filter(({ name, value }) => !isDeepStrictEqual(value, defaults.get(name))),
  );
}

/** The mail as it was, if its rows will do for all. Otherwise today's report for the same dates. */
async function resendCommand(
  core: Core,
  by: Person,
  subject: ResendSubject,
  { deliveryId, ...body }: ResendRequest & { deliveryId: string },
): Promise<DeliveryCommand> {
  const { delivery, report } = subject;
  const plan = await planResend(core, by, subject);
  checkAsShown(report, body.version);
  if (body.confirm !== undefined && body.confirm !== plan.confirm) {
    throw conflict(CHANGED_SINCE_CHECK, resendMessages.changed);
  }
  const chosen = choose(plan.recipients, body.recipients);

  const { startDate, endDate, result, unmatchedRows } = delivery;
  const origin = { deliveryId, trigger: 'resend' } as const;
  const slot = { at: isoNow(core.clock), startDate, endDate };
  const again = { recipients: chosen.map(({ address }) => address), resendOf: delivery.id };
  if (result && chosen.every(({ queryCause }) => queryCause === null)) {
    const { reportName, reportVersion, parameters, burst, skipsEmpty } = delivery;
    const asSent = { reportName, reportVersion, parameters, burst, skipsEmpty };
    const request = { ...requestFor(report, origin, slot), ...again, ...asSent };
    return { type: 'Request', request, rows: { result, unmatchedRows } };
  }
  checkActive(report);
  const request = requestFor(report, origin, slot, await givenValues(core, subject));
  return { type: 'Request', request: { ...request, ...again } };
}

export function resendDelivery(
  core: Core,
  sender: Sender,
  subject: ResendSubject,
  body: ResendRequest,
): Promise<DeliveryState> {
  return startDelivery(core, sender, (deliveryId) =>
    resendCommand(core, sender.account, subject, { ...body, deliveryId }),
  );
}
