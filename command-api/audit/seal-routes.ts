import { seal, verification, verifyRequest } from '../../contracts/audit.ts';
import { listOf } from '../../contracts/fields.ts';
import { sealLog } from '../../core/seals/seal.ts';
import { verifyOnRecord } from '../../core/seals/verify.ts';
import { recallFrom } from '../../projections/audit/feed.ts';
import { seals } from '../../projections/audit/seals.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { folded } from '../../contracts/search.ts';
import { auditors } from '../http/guards.ts';
import { listQuery } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { exportable, storedView } from './exports.ts';
import { sealSheet } from './sheets.ts';

export const sealRoutes: Route[] = [
  route('GET /api/audit/seals', {
    summary: 'List seals',
    allow: auditors,
    query: listQuery({
      filter: {},
      sorts: { number: 'number', at: 'at' },
      newestFirst: true,
      more: exportable,
    }),
    answer: listOf('seals', seal),
    download: true,
    handle(request) {
      const { id, q } = request.query.filter;
      return storedView(request, {
        projection: seals,
        where: q
          ? [...matching({ id }), { op: 'contains', field: 'digest', value: folded(q) }]
          : matching({ id }),
        since: 'position',
        present: (record) => seal.parse(record),
        sheet: sealSheet,
      });
    },
  }),

  route('POST /api/audit/seals', {
    summary: 'Seal the log now',
    allow: auditors,
    status: 201,
    answer: seal,
    ignoresIdempotencyKey: true,
    handle: ({ api, cause }) => sealLog(api, { recall: recallFrom(api.models), cause }),
  }),

  route('POST /api/audit/verify', {
    summary: 'Verify the log',
    allow: auditors,
    body: verifyRequest,
    answer: verification,
    ignoresIdempotencyKey: true,
    handle: ({ api, body, cause }) =>
      verifyOnRecord(api, { ...body, recall: recallFrom(api.models) }, cause),
  }),
];
