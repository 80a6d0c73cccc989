import { randomUUID } from 'node:crypto';
import type { Mongo } from '../mongo/connection.ts';
import { expiryIn, IS_LIVE, replaceUnless } from './mongo-clock.ts';
import type { StateStore, Values } from './port.ts';

const PAGE = 500;

/** The value is JSON text, so its keys may hold dots and `$`. */
interface Entry {
  _id: string;
  space: string;
  value: string;
  /** Tells the caller of `add` whether its own write is the one that stands. */
  writer?: string;
}

export async function mongoValues(mongo: Mongo): Promise<Values & Pick<StateStore, 'erase'>> {
  const { db, run, durable, quick } = mongo;
  const entries = db.collection<Entry>('state_entries', durable);
  await run(() => entries.createIndex({ space: 1, _id: 1 }));

  const idOf = (space: string, key: string): string => JSON.stringify([space, key]);
  const live = (space: string, key: string): object => ({ _id: idOf(space, key), $expr: IS_LIVE });
  const valueOf = <T>(entry: Entry | null): T | null => entry && (JSON.parse(entry.value) as T);

  return {
    get: async (space, key) => valueOf(await run(() => entries.findOne(live(space, key)))),
    take: async (space, key) =>
      valueOf(await run(() => entries.findOneAndDelete(live(space, key)))),

    async erase(space, keys) {
      for (let first = 0; first < keys.length; first += PAGE) {
        const ids = keys.slice(first, first + PAGE).map((key) => idOf(space, key));
        await run(() => entries.deleteMany({ _id: { $in: ids } }));
      }
    },

    async set(space, key, value, ttlMs) {
      const update = replaceUnless(false, { space, value: JSON.stringify(value ?? null) }, ttlMs);
      await run(() => entries.updateOne({ _id: idOf(space, key) }, update, { upsert: true }));
    },

    async add(space, key, value, ttlMs) {
      const fields = { space, value: JSON.stringify(value ?? null), writer: randomUUID() };
      const stored = await run(() =>
        entries.findOneAndUpdate({ _id: idOf(space, key) }, replaceUnless(IS_LIVE, fields, ttlMs), {
          upsert: true,
          returnDocument: 'after',
        }),
      );
      return stored?.writer === fields.writer;
    },

    async touch(space, key, ttlMs) {
      const update = [{ $set: { expires: expiryIn(ttlMs), lifetime: ttlMs } }];
      return (await run(() => entries.updateOne(live(space, key), update, quick))).matchedCount > 0;
    },

    async *entries<T>(space: string) {
      let after = '';
      for (;;) {
        const filter = { space: { $eq: space }, _id: { $gt: after }, $expr: IS_LIVE };
        const page = await run(() => entries.find(filter).sort({ _id: 1 }).limit(PAGE).toArray());
        for (const { _id, value } of page) {
          const [, key] = JSON.parse(_id) as [string, string];
          yield { key, value: JSON.parse(value) as T };
          after = _id;
        }
        if (page.length < PAGE) return;
      }
    },
  };
}
