import type { Config } from '../../core/config.ts';
import { type DeliveryState, tellsWhoHadRows } from '../../core/deliveries/state.ts';
import { type Block, bodyOf, link, paragraph } from './html.ts';
import type { Content } from './report-mail.ts';
import { counted, deliveryUrl, periodText } from './wording.ts';

const MOST_LISTED = 20;

/** What the notice's reader may be told beyond the outcome itself. */
export interface Particulars {
  /** The database's words. */
  detail: string | null;
}

function outcomeOf(
  delivery: DeliveryState,
  particulars: Particulars | null,
): { title: string; phrase: string } {
  const { status, recipients } = delivery;
  const reached = recipients.filter((each) => each.status === 'sent').length;
  const mayCount = particulars || !tellsWhoHadRows(delivery);
  const audience = mayCount ? counted(reached, 'recipient') : 'the recipients who had rows';
  if (status === 'sent') return { title: 'Run finished', phrase: `was sent to ${audience}` };
  if (status === 'skipped') return { title: 'Run skipped', phrase: 'had nothing to send' };
  if (status === 'partial')
    return { title: 'Delivery partly failed', phrase: 'failed for some of its recipients' };
  return { title: 'Delivery failed', phrase: 'failed, and reached nobody' };
}

function reasons({ recipients }: DeliveryState, { detail }: Particulars): Block[] {
  const lines = recipients.flatMap(({ address, error }) => (error ? [`${address}: ${error}`] : []));
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  const list = [...lines.slice(0, MOST_LISTED), ...more].join('\n');
  return [detail, list].flatMap((text) => (text ? [paragraph(text)] : []));
}

/** Tells someone how a delivery ended. It holds none of the report's rows or files. */
export function composeNotice(
  config: Config,
  delivery: DeliveryState,
  particulars: Particulars | null,
): Content {
  const { id, reportName, error } = delivery;
  const { title, phrase } = outcomeOf(delivery, particulars);
  const body = bodyOf([
    paragraph(`The report "${reportName}" for ${periodText(delivery)} ${phrase}.`),
    ...(error ? [paragraph(`${error}.`)] : []),
    ...(particulars ? reasons(delivery, particulars) : []),
    link(error ? 'See the delivery, and resend it' : 'See the delivery', deliveryUrl(config, id)),
  ]);
  return { subject: `[Almanac] ${title}: ${reportName}`, ...body };
}
