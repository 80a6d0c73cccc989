import { z } from 'zod';
import { Refusal } from '../../contracts/errors.ts';
import { review, reviewMessages, signReview } from '../../contracts/reviews.ts';
import { fileNameOf } from '../../core/deliveries/requests.ts';
import { recordDownload } from '../../core/reviews/commands.ts';
import { reviewDocument, sealedParts } from '../../core/reviews/document.ts';
import { type Signing, signReviewOf } from '../../core/reviews/sign.ts';
import type { Document } from '../../documents/document.ts';
import { pdfOf, type PdfOptions } from '../../documents/pdf/pdf.ts';
import { workbookOf } from '../../documents/workbook.ts';
import { recallFrom } from '../../projections/audit/feed.ts';
import { lastUsesOf } from '../../projections/reviews/last-uses.ts';
import { namesOfTargets } from '../../projections/reviews/reviews.ts';
import { XLSX_CONTENT_TYPE } from '../../sheets/export/index.ts';
import { fileAnswer, untilClientLeaves } from '../http/downloads.ts';
import { route, type Route } from '../http/route.ts';
import { itsReviewer, readers } from './guards.ts';
import { awaitUses, presentReview, REVIEWS_PATH, withItems } from './present.ts';

/** The renderer's own refusals speak of a report, and of CSV. */
async function drawPdf(document: Document, options: PdfOptions): Promise<Buffer> {
  try {
    return (await pdfOf(document, options)).bytes;
  } catch (error) {
    const isTooLarge = error instanceof Refusal && error.status === 413;
    throw isTooLarge ? new Refusal(413, 'too_large', reviewMessages.tooLongForPdf) : error;
  }
}

export const signingRoutes: Route[] = [
  route(`POST ${REVIEWS_PATH}/:id/sign`, {
    summary: 'Sign an access review',
    allow: itsReviewer,
    query: withItems,
    body: signReview,
    answer: review,
    async handle({ api, caller, subject, query, body, cause }) {
      await awaitUses(api, subject);
      const signing: Signing = {
        confirm: body.confirm,
        findLastUses: (situation, items) => lastUsesOf(api, situation, items),
        findNames: (items) => namesOfTargets(api, items),
        recall: recallFrom(api.models),
      };
      const signed = await signReviewOf(api, subject, signing, cause);
      return presentReview(api, signed, caller.account, query.items);
    },
  }),

  route(`GET ${REVIEWS_PATH}/:id/download`, {
    summary: 'Download a signed access review',
    allow: readers,
    query: z.object({ format: z.enum(['pdf', 'xlsx']).default('pdf') }),
    download: true,
    async handle({ api, ctx, subject, query: { format }, cause, authoriseAgain }) {
      sealedParts(subject);
      const maxRows = api.config.limits.maxPdfRows;
      if (format === 'pdf' && subject.itemCount > maxRows) {
        const message = reviewMessages.tooManyForPdf(subject.itemCount, maxRows);
        throw new Refusal(413, 'too_large', message);
      }
      const document = await reviewDocument(api, subject, format);
      const fileName = `${fileNameOf({ reportName: subject.name, ...document.period })}.${format}`;
      if (format === 'xlsx') {
        await recordDownload(api, subject, format, cause);
        const content = workbookOf(document);
        return fileAnswer(ctx, { fileName, contentType: XLSX_CONTENT_TYPE, content });
      }
      // Made first, so that a refusal is not recorded as a download.
      const content = await drawPdf(document, { maxRows, signal: untilClientLeaves(ctx) });
      await authoriseAgain();
      await recordDownload(api, subject, format, cause);
      return fileAnswer(ctx, { fileName, contentType: 'application/pdf', content });
    },
  }),
];
