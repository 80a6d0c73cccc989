import { z } from 'zod';
import { auditEvent, auditSubject, evidence } from '../../contracts/audit.ts';
import { eventSchemas } from '../../contracts/events.ts';
import { listOf } from '../../contracts/fields.ts';
import { resourceType, targetType } from '../../contracts/grants.ts';
import { evidence as evidenceRecords, withHash } from '../../projections/audit/evidence.ts';
import { feed } from '../../projections/audit/feed.ts';
import { subjects } from '../../projections/audit/subjects.ts';
import { between, matching, searching } from '../../projections/engine/conditions.ts';
import { auditors } from '../http/guards.ts';
import { filterText, listQuery, oneOrMany } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { exportable, storedView } from './exports.ts';
import { periodInput, periodOf } from './moments.ts';
import { eventSheet, evidenceSheet, subjectSheet } from './sheets.ts';

const ids = oneOrMany(filterText);

export const recordRoutes: Route[] = [
  route('GET /api/audit/events', {
    summary: 'List what happened',
    allow: auditors,
    query: listQuery({
      filter: {
        ...periodInput,
        actorId: ids,
        actor: ids,
        userId: ids,
        groupId: ids,
        resourceType: oneOrMany(
          z.enum([...targetType.options, 'review', 'calendar', 'destination']),
        ),
        resourceId: ids,
        type: oneOrMany(
          z.enum(Object.keys(eventSchemas), { error: 'There is no such event type' }),
        ),
        affectsAccess: z.boolean(),
      },
      sorts: { at: 'at' },
      newestFirst: true,
      more: exportable,
    }),
    answer: listOf('events', auditEvent),
    download: true,
    handle(request) {
      const { id, q, from, to, ...fields } = request.query.filter;
      const period = periodOf({ from, to }, request.api.config.timeZone);
      return storedView(request, {
        projection: feed,
        where: [
          ...matching({ ...fields, eventId: id }),
          ...between('at', period.from, period.to),
          ...searching(q),
        ],
        since: 'position',
        chronology: { time: 'at', position: 'id' },
        present: (record) => auditEvent.parse({ ...record, id: record.eventId }),
        sheet: eventSheet,
      });
    },
  }),

  route('GET /api/audit/evidence', {
    summary: 'List the evidence of runs, deliveries and batches',
    allow: auditors,
    query: listQuery({
      filter: {
        ...periodInput,
        kind: oneOrMany(evidence.shape.kind),
        actorId: ids,
        resourceType: oneOrMany(resourceType),
        resourceId: ids,
        status: ids,
        sha256: ids,
      },
      sorts: { at: 'at' },
      newestFirst: true,
      more: exportable,
    }),
    answer: listOf('evidence', evidence),
    download: true,
    handle(request) {
      const { q, from, to, sha256, ...fields } = request.query.filter;
      const period = periodOf({ from, to }, request.api.config.timeZone);
      return storedView(request, {
        projection: evidenceRecords,
        where: [
          ...matching(fields),
          ...withHash(sha256),
          ...between('at', period.from, period.to),
          ...searching(q),
        ],
        since: 'begun',
        chronology: { time: 'at', position: 'begun' },
        present: (record) => evidence.parse(record),
        sheet: evidenceSheet,
      });
    },
  }),

  route('GET /api/audit/subjects', {
    summary: 'List all that has a history, such as accounts and reports, deleted ones included',
    allow: auditors,
    query: listQuery({
      filter: { type: oneOrMany(auditSubject.shape.type), deleted: z.boolean() },
      sorts: { name: 'search', type: 'type' },
      more: exportable,
    }),
    answer: listOf('subjects', auditSubject),
    download: true,
    handle(request) {
      const { q, ...fields } = request.query.filter;
      return storedView(request, {
        projection: subjects,
        where: [...matching(fields), ...searching(q)],
        present: (record) => auditSubject.parse(record),
        sheet: subjectSheet,
      });
    },
  }),
];
