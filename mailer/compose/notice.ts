import { counted } from '../../contracts/counted.ts';
import { deliveryMessages, OUTBOX_PHRASES } from '../../contracts/deliveries.ts';
import { splitMessages } from '../../contracts/splits.ts';
import type { Config } from '../../core/config.ts';
import { type Block, bodyOf, link, paragraph } from '../../documents/mail/blocks.ts';
import { periodText } from '../../documents/mail/mail.ts';
import { caveatsOf, type DeliveryState, tellsWhoHadRows } from '../../domain/delivery-state.ts';
import type { Content } from './report-mail.ts';
import { deliveryUrl } from './wording.ts';

const MOST_LISTED = 20;
const UNMATCHED_TITLE = 'Rows went to nobody';

/** What the notice's reader may be told beyond the outcome itself. */
export interface Details {
  /** The database's words. */
  detail: string | null;
}

function sentPhrase(delivery: DeliveryState, details: Details | null): string {
  const { outbox } = caveatsOf(delivery);
  if (outbox) return OUTBOX_PHRASES[outbox];
  const { counts, recipients, destinations } = delivery;
  if (!details && !counts && tellsWhoHadRows(delivery))
    return 'was sent to the recipients who had rows';
  const reached = counts?.sent ?? recipients.filter(({ status }) => status === 'sent').length;
  const places = destinations
    .filter(({ status }) => status === 'sent')
    .map(({ name }) => `"${name}"`);
  const people = reached > 0 || places.length === 0 ? [counted(reached, 'recipient')] : [];
  return `was sent to ${new Intl.ListFormat('en').format([...people, ...places])}`;
}

function outcomeOf(
  delivery: DeliveryState,
  details: Details | null,
): { title: string; phrase: string } {
  const { status } = delivery;
  const { outbox, hasUnmatchedRows } = caveatsOf(delivery);
  if (status === 'sent') {
    const usual = delivery.counts?.flawed ? 'Some mails are incomplete' : 'Run finished';
    const title = hasUnmatchedRows ? UNMATCHED_TITLE : usual;
    return { title, phrase: sentPhrase(delivery, details) };
  }
  if (status === 'skipped') {
    if (hasUnmatchedRows) return { title: UNMATCHED_TITLE, phrase: 'was mailed to nobody' };
    return { title: 'Run skipped', phrase: 'had nothing to send, or nobody to send it to' };
  }
  if (status === 'partial') {
    const rest = outbox ? `. For the others it ${OUTBOX_PHRASES[outbox]}` : '';
    return {
      title: 'Delivery partly failed',
      phrase: `failed for some of its recipients${delivery.destinations.length > 0 ? ' or destinations' : ''}${rest}`,
    };
  }
  return { title: 'Delivery failed', phrase: 'failed, and reached nobody' };
}

function reasons({ recipients, destinations }: DeliveryState, { detail }: Details): Block[] {
  const all = [
    ...destinations,
    ...recipients.map(({ address, error }) => ({ name: address, error })),
  ];
  const lines = all.flatMap(({ name, error }) => (error ? [`${name}: ${error}`] : []));
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  const list = [...lines.slice(0, MOST_LISTED), ...more].join('\n');
  return [detail, list].flatMap((text) => (text ? [paragraph(text)] : []));
}

function unmatched(delivery: DeliveryState, details: Details | null): Block[] {
  if (!caveatsOf(delivery).hasUnmatchedRows) return [];
  const news = deliveryMessages.unmatched(details ? delivery.unmatchedRows : null);
  const cause = delivery.fromData
    ? 'Their address is missing or not valid, or their rows disagree on it. An administrator finds them on the page of the delivery.'
    : "Their address is missing, or is not in the report's Mail To.";
  return [paragraph(`${news} ${cause}`)];
}

/** Tells someone how a delivery ended. It holds none of the report's rows or files. */
export function composeNotice(
  config: Config,
  delivery: DeliveryState,
  details: Details | null,
): Content {
  const { id, reportName, error, counts } = delivery;
  const { title, phrase } = outcomeOf(delivery, details);
  const body = bodyOf([
    paragraph(`The report "${reportName}" for ${periodText(delivery)} ${phrase}.`),
    ...(error ? [paragraph(`${error}.`)] : []),
    ...unmatched(delivery, details),
    ...(counts?.flawed ? [paragraph(splitMessages.flawed(counts.flawed))] : []),
    ...(details ? reasons(delivery, details) : []),
    link(error ? 'See the delivery, and resend it' : 'See the delivery', deliveryUrl(config, id)),
  ]);
  return { subject: `[Almanac] ${title}: ${reportName}`, ...body };
}
