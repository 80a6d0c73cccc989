import { finished } from 'node:stream';
import { may } from '../../contracts/access.ts';
import { preview, previewRequest } from '../../contracts/reports.ts';
import { notAnEditor, previewQuery } from '../../core/reports/preview.ts';
import { type Guard, route } from '../http/route.ts';

/** Which report is meant is in the body, so `previewQuery` finishes the check. */
const editors: Guard<void> = {
  who: 'Admins, and whoever may edit the report that the body names',
  check({ caller }) {
    if (!may(caller.account, 'createReports') && !caller.access.grants.get(caller.account.id)?.size)
      throw notAnEditor();
  },
};

export const previewRoute = route('POST /api/reports/preview', {
  summary: 'Preview a query',
  allow: editors,
  body: previewRequest,
  answer: preview,
  ignoresIdempotencyKey: true,
  handle({ api, ctx, caller, body, cause, authoriseAgain }) {
    const left = new AbortController();
    finished(ctx.res, () => left.abort());
    return previewQuery(api, caller, { ...body, signal: left.signal, authoriseAgain }, cause);
  },
});
