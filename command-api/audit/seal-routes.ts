import { seal, verification, verifyRequest } from '../../contracts/audit.ts';
import { listOf } from '../../contracts/fields.ts';
import { recordActivity } from '../../core/activity.ts';
import { inTurns } from '../../core/runtime/turns.ts';
import { sealLog } from '../../core/seals/seal.ts';
import { verifyLog } from '../../core/seals/verify.ts';
import { recallFrom } from '../../projections/audit/recall.ts';
import { seals } from '../../projections/audit/seals.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { folded } from '../../projections/engine/projection.ts';
import { auditors } from '../http/guards.ts';
import { listQuery } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { sealSheet } from './sheets.ts';
import { exportable, storedView } from './stored-view.ts';

/** A verification holds every stream's last hash in memory, so one runs at a time. */
const inTurn = inTurns();

export const sealRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/audit/seals',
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

  route({
    method: 'POST',
    path: '/api/audit/seals',
    summary: 'Seal the log now',
    allow: auditors,
    status: 201,
    answer: seal,
    ignoresIdempotencyKey: true,
    handle: ({ api, cause }) => sealLog(api, { recall: recallFrom(api.models), cause }),
  }),

  route({
    method: 'POST',
    path: '/api/audit/verify',
    summary: 'Verify the log',
    allow: auditors,
    body: verifyRequest,
    answer: verification,
    ignoresIdempotencyKey: true,
    async handle({ api, body, cause }) {
      const recall = recallFrom(api.models);
      const result = await inTurn('verify', () => verifyLog(api, { ...body, recall }));
      const { intact, events, problems } = result;
      const data = { intact, events, problems: problems.length };
      await recordActivity(api, { type: 'AuditVerified', data }, cause).catch((err: unknown) => {
        // The very stream that this goes to may be the damaged one.
        if (intact) throw err;
        api.logger.error({ err }, 'A failed verification could not be recorded');
      });
      return result;
    },
  }),
];
