import { CHANGED_SINCE_CHECK, conflict, invalid } from '../../contracts/errors.ts';
import { type ParameterValues, valuesByName } from '../../contracts/parameters.ts';
import { resendMessages, type ResendPlan, type ResendRequest } from '../../contracts/resend.ts';
import { isoNow } from '../../core/clock/clock.ts';
import type { DeliveryCommand } from '../../core/deliveries/decider.ts';
import { requestFor } from '../../core/deliveries/requests.ts';
import { loadVersions } from '../../core/deliveries/versions.ts';
import type { Api } from '../api.ts';
import type { Asking } from '../http/route.ts';
import type { ResendSubject, Subject } from './guard.ts';
import { planResend } from './resend-plan.ts';
import { checkActive, checkAsShown } from './start.ts';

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
async function givenValues(api: Api, { delivery }: Subject): Promise<ParameterValues> {
  const declared = (await loadVersions(api, delivery)).asked?.definition.parameters ?? [];
  const defaults = new Map(declared.map((each) => [each.name, String(each.default)]));
  return valuesByName(
    delivery.parameters.filter(({ name, value }) => value !== defaults.get(name)),
  );
}

/** The mail as it was, if its rows will do for all. Otherwise today's report for the same dates. */
export async function resendCommand(
  asking: Pick<Asking, 'api' | 'caller'>,
  subject: ResendSubject,
  deliveryId: string,
  body: ResendRequest,
): Promise<DeliveryCommand> {
  const { delivery, report } = subject;
  const plan = await planResend(asking, subject);
  checkAsShown(report, body.version);
  if (body.confirm !== undefined && body.confirm !== plan.confirm) {
    throw conflict(CHANGED_SINCE_CHECK, resendMessages.changed);
  }
  const chosen = choose(plan.recipients, body.recipients);

  const { startDate, endDate, result, unmatchedRows } = delivery;
  const origin = { deliveryId, trigger: 'resend' } as const;
  const slot = { at: isoNow(asking.api.clock), startDate, endDate };
  const again = { recipients: chosen.map(({ address }) => address), resendOf: delivery.id };
  if (result && chosen.every(({ queryCause }) => queryCause === null)) {
    const { reportName, reportVersion, parameters, burst, skipsEmpty } = delivery;
    const asSent = { reportName, reportVersion, parameters, burst, skipsEmpty };
    const request = { ...requestFor(report, origin, slot), ...again, ...asSent };
    return { type: 'Request', request, rows: { result, unmatchedRows } };
  }
  checkActive(report);
  const request = requestFor(report, origin, slot, await givenValues(asking.api, subject));
  return { type: 'Request', request: { ...request, ...again } };
}
