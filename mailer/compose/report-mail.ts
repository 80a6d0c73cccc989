// One share of a delivery as a mail with its files, within the size that a mail may have.
import type { Mail } from '../../adapters/mail/port.ts';
import { type AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { Config } from '../../core/config.ts';
import type { Core } from '../../core/core.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import { fileNamesOf } from '../../documents/file-names.ts';
import { type MailExtras, mailOf } from '../../documents/mail/mail.ts';
import type { DeliveryState } from '../../domain/delivery-state.ts';
import type { Job } from '../job.ts';
import type { OpenShare } from '../shares.ts';
import { attachmentsOf, filesFor } from './attachments.ts';
import { drawPdf, NO_PDF } from './pdf.ts';
import { bodyBytes } from './size.ts';
import { deliveryUrl, sizeText } from './wording.ts';

export type Content = Pick<Mail, 'subject' | 'text' | 'html' | 'images' | 'attachments'>;

export interface Composed {
  content: Content;
  /** What it goes without: a file, or a character in its PDF. */
  flaws: string[];
}

function tooLarge({ limits }: Config, { burst }: DeliveryState): string {
  const who = burst ? 'An administrator' : 'Whoever may read the report';
  return `No file is attached, because the result is too large: a mail may take at most ${sizeText(limits.maxMailBytes)}. ${who} can download it in Almanac.`;
}

export async function composeReport(
  { config, logger }: Pick<Core, 'config' | 'logger'>,
  job: Job,
  definition: AutoMailDefinition,
  share: OpenShare,
  recipients: string[],
): Promise<Composed> {
  const delivery = job.delivery();
  const document = share.document();
  const warnings = await share.warningsOf(document);
  // Only admins can open a delivery that is split by recipient.
  const link = share.key === null ? deliveryUrl(config, delivery.id) : null;
  const roomBeside = (body: Content): number =>
    config.limits.maxMailBytes - bodyBytes(body, recipients);

  async function bodyWith(extras: Omit<MailExtras, 'link'>): Promise<Content> {
    const { chartFaults, subject, ...rest } = await mailOf(document, definition, {
      ...extras,
      link,
    });
    for (const err of chartFaults)
      logger.warn({ err, deliveryId: delivery.id }, 'A chart is mailed as a table');
    const body = { ...rest, subject: (delivery.trigger === 'test' ? '[Test] ' : '') + subject };
    const isTooLarge = rest.images.length > 0 && roomBeside(body) < 0;
    return isTooLarge ? bodyWith({ ...extras, withoutImages: true }) : body;
  }

  const wantsPdf = definition.attachments.includes('pdf');
  const pdf = wantsPdf ? await drawPdf(config, document, job.signal) : NO_PDF;
  const names = await fileNamesOf(document, definition.fileName, fileNameOf(delivery));
  const files = filesFor(document, definition, names, pdf.bytes);
  const notes = pdf.refusal ? [`No PDF is attached. ${pdf.refusal}`] : [];
  const body = await bodyWith({
    // A customer can do nothing about the server's fonts. The report's owner is told.
    warnings: delivery.fromData ? warnings : [...warnings, ...pdf.warnings],
    notes,
    hasFiles: files.length > 0,
  });
  const attachments = await attachmentsOf(files, roomBeside(body));
  if (attachments) return { content: { ...body, attachments }, flaws: [...notes, ...pdf.warnings] };
  const flaws = [tooLarge(config, delivery)];
  return { content: await bodyWith({ warnings, notes: flaws }), flaws };
}
