import { resendDefault } from '../../contracts/deliveries.ts';
import { conflict, invalid } from '../../contracts/errors.ts';
import { type ParameterValues, valuesByName } from '../../contracts/parameters.ts';
import type { DeliveryCommand } from '../../core/deliveries/decider.ts';
import { onReportList, requestFor } from '../../core/deliveries/requests.ts';
import { loadVersions } from '../../core/deliveries/versions.ts';
import { now } from '../../core/journal/cause.ts';
import type { Api } from '../api.ts';
import type { Subject } from './guard.ts';
import { checkActive } from './start.ts';

/** Only those who were meant to get the delivery, and who are still on the report. */
function chooseRecipients({ delivery, report }: Subject, asked: string[] | undefined): string[] {
  const isListed = onReportList(report);
  const eligible = delivery.recipients.filter(({ address }) => isListed(address));
  if (!asked) {
    if (eligible.length === 0)
      throw conflict('no_recipients', 'None of its recipients is on the report any more.');
    return resendDefault(eligible);
  }
  const known = new Map(eligible.map(({ address }) => [address.toLowerCase(), address]));
  const strangers = asked.filter((address) => !known.has(address.toLowerCase()));
  if (strangers.length > 0) {
    throw invalid({
      recipients: `A resend goes only to recipients of this delivery who are still on the report. Not among them: ${strangers.join(', ')}`,
    });
  }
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

/** The mail as it was sent, while its result is kept. Otherwise today's report for the same dates. */
export async function resendCommand(
  api: Api,
  subject: Subject,
  { deliveryId, asked }: { deliveryId: string; asked: string[] | undefined },
): Promise<DeliveryCommand> {
  const { delivery, report } = subject;
  if (report.deleted)
    throw conflict('report_deleted', 'The report was deleted, so its mail cannot be resent.');
  if (delivery.trigger === 'test')
    throw conflict('is_test', 'A test cannot be resent. Send a new one.');
  if (!delivery.finishedAt)
    throw conflict('unfinished', 'This delivery is still under way. Resend it once it has ended.');

  const { startDate, endDate, result, unmatchedRows } = delivery;
  const origin = { deliveryId, trigger: 'resend' } as const;
  const slot = { at: now(), startDate, endDate };
  const again = { recipients: chooseRecipients(subject, asked), resendOf: delivery.id };
  if (result && (await api.files.stat(result.fileId))) {
    const { reportName, reportVersion, parameters, burst, skipsEmpty } = delivery;
    const asSent = { reportName, reportVersion, parameters, burst, skipsEmpty };
    const request = { ...requestFor(report, origin, slot), ...again, ...asSent };
    return { type: 'Request', request, rows: { result, unmatchedRows } };
  }
  checkActive(report);
  const request = requestFor(report, origin, slot, await givenValues(api, subject));
  return { type: 'Request', request: { ...request, ...again } };
}
