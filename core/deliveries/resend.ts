// Sends a delivery's report again, as a new delivery.
import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../../contracts/access.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { CHANGED_SINCE_CHECK, conflict } from '../../contracts/errors.ts';
import { defaultValueOf, valuesByName } from '../../contracts/parameter-values.ts';
import type { ParameterValues } from '../../contracts/parameters.ts';
import { resendMessages, type ResendRequest } from '../../contracts/resend.ts';
import type { DeliveryCommand } from '../../domain/deliveries.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import { checkActive } from '../../domain/reports.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { loadVersions } from '../reports/versions.ts';
import { requestFor } from './requests.ts';
import { type Choice, chooseFromData, chooseListed } from './resend-choice.ts';
import { planResend } from './resend-plan.ts';
import type { ResendSubject } from './resend-rows.ts';
import { checkAsShown, type Sender, startDelivery } from './start.ts';

/** The values that the run was given in place of its defaults, which may have been mended since. */
export async function givenValues(core: Core, delivery: DeliveryState): Promise<ParameterValues> {
  const declared = (await loadVersions(core, delivery)).asked?.definition.parameters ?? [];
  const defaults = new Map(declared.map((each) => [each.name, defaultValueOf(each)]));
  return valuesByName(
    delivery.parameters.filter(({ name, value }) => !isDeepStrictEqual(value, defaults.get(name))),
  );
}

/** A request to everyone on the report, narrowed to those who were chosen. */
function narrowed(
  { groupFault: _fault, destinations: all = [], ...request }: DeliveryRequest,
  { recipients, fromData, destinations: chosen }: Choice,
  resendOf: string,
): DeliveryRequest {
  const destinations = all.flatMap((each) => {
    const terms = chosen.find(({ destinationId }) => destinationId === each.destinationId);
    return terms ? { ...each, ...terms } : [];
  });
  return {
    ...request,
    recipients,
    fromData,
    resendOf,
    ...(destinations.length > 0 && { destinations }),
  };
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
  const choice = plan.fromData
    ? await chooseFromData(core, subject, plan, body)
    : chooseListed(subject, plan, body);

  const origin = { deliveryId, trigger: 'resend' } as const;
  const slot = { at: isoNow(core.clock), startDate: delivery.startDate, endDate: delivery.endDate };
  // Pausing a report stops its mails to recipients from the data.
  if (choice.fromData || !choice.rowsOf) checkActive(report);
  if (!choice.rowsOf?.result) {
    const request = await requestFor(core, report, origin, slot, await givenValues(core, delivery));
    return { type: 'Request', request: narrowed(request, choice, delivery.id) };
  }
  const { result, unmatchedRows, reportName, reportVersion, parameters, burst, skipsEmpty } =
    choice.rowsOf;
  const asSent = { reportName, reportVersion, parameters, burst, skipsEmpty };
  const request = { ...(await requestFor(core, report, origin, slot)), ...asSent };
  return {
    type: 'Request',
    request: narrowed(request, choice, delivery.id),
    rows: { result, unmatchedRows },
  };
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
