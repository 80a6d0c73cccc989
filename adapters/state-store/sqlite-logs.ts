import type { Database } from '../sqlite/database.ts';
import type { LogEntry, Logs } from './port.ts';
import { folded, searchText } from './search-text.ts';

const COLUMNS = 'id, time, level, role, message, requestId, context';
const DELETE_BATCH = 5000;

export function sqliteLogs(db: Database): Logs {
  return {
    appendLogs: (entries) =>
      db.transaction(() => {
        const insert = db.sql(`INSERT OR IGNORE INTO logs (${COLUMNS}, search)
          VALUES (@id, @time, @level, @role, @message, @requestId, @context, @search)`);
        for (const entry of entries) insert.run({ ...entry, search: searchText(entry) });
      }),

    findLogs({ level, text, from, to, oldestFirst, offset, limit }) {
      const filters = Object.entries({
        'level = ?': level,
        'time >= ?': from,
        'time <= ?': to,
        'instr(search, ?) > 0': text && folded(text),
      }).filter(([, value]) => value);
      const where = filters.length > 0 ? `WHERE ${filters.map(([sql]) => sql).join(' AND ')}` : '';
      const values = filters.map(([, value]) => value);
      const order = oldestFirst ? 'time, rowid' : 'time DESC, rowid DESC';
      const page = `SELECT ${COLUMNS} FROM logs ${where} ORDER BY ${order} LIMIT ? OFFSET ?`;
      return db.run(() => ({
        entries: db.sql<LogEntry>(page).all(values, limit, offset),
        total: db.sql<number>(`SELECT count(*) FROM logs ${where}`).pluck().get(values) ?? 0,
      }));
    },

    async deleteLogsBefore(time) {
      const text = `DELETE FROM logs
        WHERE rowid IN (SELECT rowid FROM logs WHERE time < ? LIMIT ${DELETE_BATCH})`;
      let deleted = 0;
      for (;;) {
        const { changes } = await db.run(() => db.sql(text).run(time));
        deleted += changes;
        if (changes < DELETE_BATCH) return deleted;
        await new Promise(setImmediate);
      }
    },
  };
}
