// Shows a report that is being edited as its readers would get it.
import type { z } from 'zod';
import { type MailDraft, mailDraft } from '../../contracts/auto-mail.ts';
import { checkRange } from '../../contracts/date-range.ts';
import { invalid } from '../../contracts/errors.ts';
import { PREVIEW_ROWS } from '../../contracts/limits.ts';
import { ownRowsMessages } from '../../contracts/own-rows.ts';
import type { DocumentPreview, documentPreviewRequest } from '../../contracts/previews.ts';
import { allQueriesOf, type ReportDefinition, usesDates } from '../../contracts/reports.ts';
import { type Period, SCHEDULE_DEFAULTS } from '../../contracts/schedule.ts';
import { periodEndedBy } from '../../contracts/slots.ts';
import { isFromData } from '../../contracts/splits.ts';
import { parse } from '../../contracts/validation.ts';
import type { Document } from '../../documents/document.ts';
import { fileNameWarnings } from '../../documents/file-names.ts';
import { pdfPagesOf } from '../../documents/pdf/pdf.ts';
import { parseReport, type Report } from '../../domain/reports.ts';
import type { Caller } from '../auth/sessions.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { sectionPageOf } from '../runs/pages.ts';
import { periodOf } from '../runs/query-request.ts';
import { BurstColumnError } from '../splits/keys.ts';
import { planSplit, TooManyMails } from '../splits/plan.ts';
import { ownParts } from '../splits/rows.ts';
import { sharesFor } from '../splits/shares.ts';
import { checkLayouts, checkQuerySize } from './checks.ts';
import { mailPreviewOf } from './mail-preview.ts';
import { authorise, type Previewing, previewValues } from './preview.ts';
import { previewedDocument } from './preview-rows.ts';

const PDF_PAGES = 4;

type Request = z.infer<typeof documentPreviewRequest> & Previewing;

/** What the draft leaves out is as it was saved. It needs no name yet. */
function draftOf(
  core: Core,
  { kind, report: draft }: Request,
  saved: Report | null,
): ReportDefinition {
  const {
    dataSourceId,
    timeZone = core.config.timeZone,
    parameters,
    maxRangeDays,
  } = saved?.definition ?? {};
  const name = typeof draft.name === 'string' && draft.name.trim() ? draft.name : 'New report';
  const whole = {
    dataSourceId,
    parameters,
    maxRangeDays,
    ...draft,
    name,
    timeZone: draft.timeZone || undefined,
  };
  // A stored zone may be one that is no longer offered.
  const input = whole.timeZone === timeZone ? { ...whole, timeZone: undefined } : whole;
  const { definition } = parseReport('instant_report', input, timeZone);
  checkQuerySize(core, allQueriesOf(definition));
  checkLayouts(definition.sections);
  const own = definition.parameters.find(({ from }) => from !== undefined);
  if (own && kind === 'auto_mail')
    throw invalid({ parameters: ownRowsMessages.notScheduled(own.label) });
  return definition;
}

/** The last full month, unless dates are given or its runs will have none. */
function periodFor(core: Core, request: Request, definition: ReportDefinition): Period {
  const { timeZone } = definition;
  const now = isoNow(core.clock);
  checkRange(request, definition);
  if (request.startDate || (request.kind === 'instant_report' && !usesDates(definition)))
    return periodOf(request, now, timeZone);
  return periodEndedBy({ ...SCHEDULE_DEFAULTS, schedule: 'Monthly', timeZone }, now);
}

/** A split report's mail and PDF are one recipient's. */
async function asReceived(
  core: Core,
  document: Document,
  mail: MailDraft,
  recipient: string | undefined,
): Promise<Document> {
  if (!mail.burstColumn) return document;
  const listed = recipient ? [recipient] : mail.mailTo.slice(0, 1);
  if (listed.length === 0 && !isFromData(mail))
    throw invalid({ mailTo: 'Add a recipient, to see the rows that they would get' });
  const split = await planSplit(document.parts, mail, { ...core.config.limits, listed }).catch(
    (error: unknown) => {
      const isOurs = error instanceof BurstColumnError || error instanceof TooManyMails;
      throw isOurs ? invalid({ burstColumn: error.message }) : error;
    },
  );
  const [share] = recipient ? sharesFor(split, recipient) : split.shares;
  if (share) return { ...document, parts: ownParts(document.parts, mail, share) };
  const whom = recipient ? `for ${recipient}` : 'with a valid address';
  throw invalid({ burstColumn: `The preview's rows have no mail ${whom}` });
}

async function draw(
  core: Core,
  { view, kind, report, recipient, signal }: Request,
  definition: ReportDefinition,
  whole: Document,
): Promise<Partial<DocumentPreview>> {
  if (view === 'screen') {
    const range = { offset: 0, limit: PREVIEW_ROWS };
    return { sections: await Promise.all(whole.parts.map((part) => sectionPageOf(part, range))) };
  }
  const mail = parse(mailDraft, kind === 'auto_mail' ? report : {});
  const document = await asReceived(core, whole, mail, recipient);
  if (view === 'mail') return { mail: await mailPreviewOf(document, { ...definition, ...mail }) };
  const options = { maxRows: core.config.limits.maxPdfRows, signal };
  const { warnings, ...pdf } = await pdfPagesOf(document, options, PDF_PAGES);
  return { pdf, warnings };
}

export async function previewDocument(
  core: Core,
  caller: Caller,
  request: Request,
  cause: Cause,
): Promise<DocumentPreview> {
  const { reportId } = request;
  const { dataSourceId } = request.report;
  const target = {
    reportId,
    dataSourceId: dataSourceId === undefined ? undefined : String(dataSourceId),
  };
  const report = await authorise(core, caller, target);
  const definition = draftOf(core, request, report);
  const period = periodFor(core, request, definition);
  const { parameters, as } = previewValues(caller, request, definition.parameters, report);
  const { burstColumn } = parse(
    mailDraft.pick({ burstColumn: true }),
    request.kind === 'auto_mail' ? request.report : {},
  );
  const asked = { definition: { ...definition, burstColumn }, period, parameters };

  const document = await previewedDocument(core, caller, { ...request, asked, report, as }, cause);
  const { warnings = [], ...drawn } = await draw(core, request, definition, document);
  return {
    startDate: period.startDate,
    endDate: period.endDate,
    sections: null,
    mail: null,
    pdf: null,
    ...drawn,
    warnings: [...(await fileNameWarnings(document, definition.fileName)), ...warnings],
  };
}
