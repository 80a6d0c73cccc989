// One share of a delivery as a message to a destination.
import type { Message } from '../../adapters/destinations/port.ts';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { Core } from '../../core/core.ts';
import { derivedId } from '../../core/journal/cause.ts';
import type { Document } from '../../documents/document.ts';
import { subjectOf } from '../../documents/mail/mail.ts';
import { figuresOf } from '../../documents/view.ts';
import type { DestinationState } from '../../domain/delivery-state.ts';
import { filesFor } from '../compose/attachments.ts';
import { drawPdf, NO_PDF } from '../compose/pdf.ts';
import { deliveryUrl } from '../compose/wording.ts';
import type { Job } from '../job.ts';
import type { Named } from './names.ts';

export interface Composed {
  message: Message;
  /** Why it has no PDF, though the destination is to get one. */
  noPdf: string | null;
}

async function headlineFigures({ parts }: Document): Promise<Message['figures']> {
  const shown = parts.filter(({ section, rowCount }) => section.show === 'figures' && rowCount > 0);
  const figures = await Promise.all(shown.map(figuresOf));
  return figures.flat().map(({ label, text }) => ({ label, value: text ?? '' }));
}

export async function composeMessage(
  { config }: Pick<Core, 'config'>,
  job: Job,
  definition: AutoMailDefinition,
  { destinationId, formats }: Pick<DestinationState, 'destinationId' | 'formats'>,
  { share, names }: Named,
): Promise<Composed> {
  const { id: deliveryId, reportId, reportName, startDate, endDate } = job.delivery();
  const document = share.document();
  const subject = await subjectOf(document, definition);
  const pdf = formats.includes('pdf') ? await drawPdf(config, document, job.signal) : NO_PDF;
  const files = filesFor(document, { attachments: formats, csv: definition.csv }, names, pdf.bytes);
  const message = {
    id: derivedId(deliveryId, destinationId, share.key ?? ''),
    deliveryId,
    reportId,
    reportName,
    startDate,
    endDate,
    key: share.key,
    subject,
    figures: await headlineFigures(document),
    sections: document.parts.map(({ name, rowCount }) => ({ title: name, rowCount })),
    warnings: [...(await share.warningsOf(document)), ...pdf.warnings],
    link: deliveryUrl(config, deliveryId),
    files: files.map(({ fileName, ...file }) => ({ name: fileName, ...file })),
  };
  return { message, noPdf: pdf.refusal };
}
