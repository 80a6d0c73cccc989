import { may } from '../../contracts/access.ts';
import {
  documentPreview,
  documentPreviewRequest,
  preview,
  previewRequest,
} from '../../contracts/previews.ts';
import { previewDocument } from '../../core/reports/document-preview.ts';
import { notAnEditor, previewQuery } from '../../core/reports/preview.ts';
import { grantsHeldBy } from '../../domain/access.ts';
import { untilClientLeaves } from '../http/downloads.ts';
import { type Guard, route, type Route } from '../http/route.ts';

/** Which report is meant is in the body, so the preview itself finishes the check. */
const editors: Guard<void> = {
  who: 'Admins, authors, and whoever may edit the report that the body names',
  check({ caller: { account, access } }) {
    if (!may(account, 'createReports') && grantsHeldBy(access, account.id).length === 0)
      throw notAnEditor();
  },
};

export const previewRoutes: Route[] = [
  route('POST /api/reports/preview', {
    summary: 'Preview a query',
    allow: editors,
    body: previewRequest,
    answer: preview,
    ignoresIdempotencyKey: true,
    handle: ({ api, ctx, caller, body, cause, authoriseAgain }) =>
      previewQuery(api, caller, { ...body, signal: untilClientLeaves(ctx), authoriseAgain }, cause),
  }),

  route('POST /api/reports/document-preview', {
    summary: 'Preview a whole report: on screen, as a mail or as a PDF',
    allow: editors,
    body: documentPreviewRequest,
    answer: documentPreview,
    ignoresIdempotencyKey: true,
    handle({ api, ctx, caller, body, cause, authoriseAgain }) {
      const request = { ...body, signal: untilClientLeaves(ctx), authoriseAgain };
      return previewDocument(api, caller, request, cause);
    },
  }),
];
