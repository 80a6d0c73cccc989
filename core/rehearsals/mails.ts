// The mails of a rehearsal.
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { invalid } from '../../contracts/errors.ts';
import type { RehearsedContent, RehearsedMail } from '../../contracts/rehearsals.ts';
import type { Document } from '../../documents/document.ts';
import { fileNamesOf, fullNames } from '../../documents/file-names.ts';
import { subjectOf, UnknownColumn } from '../../documents/mail/mail.ts';
import type { Core } from '../core.ts';
import { isAllowed } from '../deliveries/addresses.ts';
import { fileNameOf } from '../deliveries/requests.ts';
import { mailPreviewOf } from '../reports/mail-preview.ts';
import { definitionAt } from '../reports/versions.ts';
import { storedDocument } from '../runs/document.ts';
import { ownParts, splitRows } from '../splits/rows.ts';
import { readersOf, type Share } from '../splits/shares.ts';
import type { Rehearsed } from './run.ts';

export interface KeptRehearsal extends Rehearsed {
  /** The delivery that it stands for. */
  request: DeliveryRequest;
  userId: string;
  expiresAt: string;
}

interface Whole {
  definition: AutoMailDefinition;
  document: Document;
}

async function wholeOf(core: Core, { request, result }: KeptRehearsal): Promise<Whole> {
  const definition = await definitionAt<AutoMailDefinition>(core, 'auto_mail', request);
  const asked = { definition, period: request, parameters: request.parameters };
  return { definition, document: await storedDocument(core, asked, result) };
}

async function summaryOf(
  { config }: Core,
  { request, split }: KeptRehearsal,
  id: number,
  { definition, document }: Whole,
): Promise<RehearsedMail> {
  const share = split.shares[id] as Share;
  const named = new Set(readersOf(share));
  const bcc = definition.mailBcc.filter((address) => !named.has(address));
  const names = await fileNamesOf(document, definition.fileName, fileNameOf(request));
  const subject = await subjectOf(document, definition).catch((error: unknown) => {
    throw error instanceof UnknownColumn ? invalid({ mailBody: error.message }) : error;
  });
  return {
    id,
    key: request.burst ? share.key : null,
    to: share.to,
    cc: share.cc,
    bcc,
    notAllowed: [...named, ...bcc].filter((address) => !isAllowed(config, address)),
    subject,
    rowCount: share.rows[0] ?? 0,
    attachments: fullNames(names, definition.attachments),
  };
}

/** The mails at these places. However many they are, it takes one pass over the rows. */
export async function listMails(
  core: Core,
  kept: KeptRehearsal,
  ids: number[],
): Promise<RehearsedMail[]> {
  const whole = await wholeOf(core, kept);
  const { definition, document } = whole;
  const shares = ids.map((id) => kept.split.shares[id] as Share);
  const rows = kept.request.burst ? await splitRows(document.parts, definition, shares) : null;
  try {
    const mails: RehearsedMail[] = [];
    for (const [place, id] of ids.entries()) {
      const own = { ...document, parts: rows?.partsOf(place) ?? document.parts };
      mails.push(await summaryOf(core, kept, id, { definition, document: own }));
    }
    return mails;
  } finally {
    await rows?.close();
  }
}

export async function openMail(
  core: Core,
  kept: KeptRehearsal,
  id: number,
): Promise<RehearsedContent> {
  const { definition, document: whole } = await wholeOf(core, kept);
  const share = kept.split.shares[id] as Share;
  const document = kept.request.burst
    ? { ...whole, parts: ownParts(whole.parts, definition, share) }
    : whole;
  const { html, text } = await mailPreviewOf(document, definition);
  return { ...(await summaryOf(core, kept, id, { definition, document })), html, text };
}
