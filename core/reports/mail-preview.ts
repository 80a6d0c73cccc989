import type { MailDraft } from '../../contracts/auto-mail.ts';
import { invalid } from '../../contracts/errors.ts';
import type { DocumentPreview } from '../../contracts/previews.ts';
import type { ReportDefinition } from '../../contracts/reports.ts';
import { unknownVariableMessage } from '../../contracts/templates.ts';
import type { Document } from '../../documents/document.ts';
import { fileNamesOf, fullNames } from '../../documents/file-names.ts';
import { withDataUrls } from '../../documents/mail/blocks.ts';
import { mailOf, UnknownColumn } from '../../documents/mail/mail.ts';
import { warningsOf } from '../../documents/warnings.ts';
import { fileNameOf } from '../deliveries/requests.ts';

function checkVariables(draft: MailDraft & ReportDefinition): void {
  for (const field of ['mailSubject', 'mailBody'] as const) {
    const message = unknownVariableMessage(draft[field], draft.parameters);
    if (message) throw invalid({ [field]: message });
  }
}

/** The mail as it would go out, without making its files. It has no link, since no delivery exists. */
export async function mailPreviewOf(
  document: Document,
  draft: MailDraft & ReportDefinition,
): Promise<NonNullable<DocumentPreview['mail']>> {
  if (draft.mailFormat === 'markdown') checkVariables(draft);
  const usual = fileNameOf({ reportName: document.title, ...document.period });
  const names = await fileNamesOf(document, draft.fileName, usual);
  const attachments = fullNames(names, draft.attachments);
  const warnings = await warningsOf(document, draft.fileName);
  try {
    const extras = { link: null, warnings, hasFiles: attachments.length > 0 };
    const { subject, text, html, images } = await mailOf(document, draft, extras);
    return { subject, text, html: withDataUrls(html, images), attachments };
  } catch (error) {
    throw error instanceof UnknownColumn ? invalid({ mailBody: error.message }) : error;
  }
}
