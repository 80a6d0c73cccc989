import { logLine } from '../../contracts/administration.ts';
import { invalid } from '../../contracts/errors.ts';
import { instantInput, listOf } from '../../contracts/fields.ts';
import { listAnswer, listQuery } from '../http/lists.ts';
import { route, type Route } from '../http/route.ts';
import { allow } from './guard.ts';

export const logsRoute: Route = route({
  method: 'GET',
  path: '/api/admin/logs',
  summary: "Search the servers' logs",
  allow,
  query: listQuery({
    filter: { level: logLine.shape.level, from: instantInput, to: instantInput },
    sorts: { time: 'time', id: 'time' },
    newestFirst: true,
  }),
  answer: listOf('logs', logLine),
  async handle(request) {
    const { q, id, ...fields } = request.query.filter;
    const { offset, limit, sort } = request.query.page;
    if (id) throw invalid({ filter: 'Logs cannot be filtered by id' });
    const text = q?.trim() || undefined;
    const query = { ...fields, text, oldestFirst: sort.direction === 'asc', offset, limit };
    const { entries, total } = await request.api.state.findLogs(query);
    return listAnswer(request, 'logs', { items: entries, total });
  },
});
