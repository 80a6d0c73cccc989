import { ObjectId, type Filter } from 'mongodb';
import type { Mongo } from '../mongo/connection.ts';
import { duplicatesOf } from '../mongo/errors.ts';
import type { LogEntry, LogQuery, Logs } from './port.ts';
import { folded, searchText } from './search-text.ts';

interface Line extends LogEntry {
  /** Rises, and so orders the lines that one process wrote in the same millisecond. */
  _id: ObjectId;
  search: string;
}

export async function mongoLogs({ db, run, quick }: Mongo): Promise<Logs> {
  const logs = db.collection<Line>('state_logs', quick);
  await run(() =>
    logs.createIndexes([
      { key: { id: 1 }, unique: true },
      { key: { time: 1, _id: 1 } },
      { key: { level: 1, time: 1, _id: 1 } },
    ]),
  );

  return {
    async appendLogs(entries) {
      if (entries.length === 0) return;
      const lines = entries.map((entry) => ({
        ...entry,
        _id: new ObjectId(),
        search: searchText(entry),
      }));
      await run(() => duplicatesOf(logs.insertMany(lines, { ordered: false })));
    },

    async findLogs(query) {
      const filter = filterOf(query);
      const order = query.oldestFirst ? 1 : -1;
      const page = logs
        .find(filter, { skip: query.offset, limit: query.limit })
        .sort({ time: order, _id: order })
        .project<LogEntry>({ _id: 0, search: 0 });
      const [entries, total] = await run(() =>
        Promise.all([query.limit === 0 ? [] : page.toArray(), logs.countDocuments(filter)]),
      );
      return { entries, total };
    },

    deleteLogsBefore: async (time) =>
      (await run(() => logs.deleteMany({ time: { $lt: time } }))).deletedCount,
  };
}

function filterOf({ level, text, from = '', to }: LogQuery): Filter<Line> {
  const place = { $indexOfBytes: ['$search', { $literal: folded(text ?? '') }] };
  return {
    time: { $gte: from, ...(to && { $lte: to }) },
    ...(level && { level: { $eq: level } }),
    ...(text && { $expr: { $gte: [place, 0] } }),
  };
}
