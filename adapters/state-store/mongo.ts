import type { Mongo } from '../mongo/connection.ts';
import { expiryIn, IS_LIVE, replaceUnless, withinLifetime } from './mongo-clock.ts';
import { mongoLogs } from './mongo-logs.ts';
import { mongoValues } from './mongo-values.ts';
import type { Counter, StateStore } from './port.ts';

const FORMAT = 1;
/** The lifetimes to assume for older records, which were stored without one. */
const UNKNOWN_LIFETIMES = { state_entries: null, state_counters: 3_600_000, state_leases: 60_000 };
const UPSERTED = { upsert: true, returnDocument: 'after' } as const;

/** Keeps to the collections named `state_…`, which a rebuild never touches. */
export async function openMongoStateStore(mongo: Mongo): Promise<StateStore> {
  const { db, run, durable } = mongo;
  const counters = db.collection<Counter & { _id: string }>('state_counters', durable);
  // Leases are written durably, because their holder keeps running when MongoDB crashes and
  // restarts.
  const leases = db.collection<{ _id: string; holder: string }>('state_leases', durable);
  const checkpoints = db.collection<{ _id: string; position: string }>(
    'state_checkpoints',
    durable,
  );
  await mongo.checkFormat('state', FORMAT);

  return {
    ...(await mongoValues(mongo)),
    ...(await mongoLogs(mongo)),

    // MongoDB has no command that overwrites what a deleted document left in its files.
    scrub: async () => {},

    async increment(key, windowMs, by = 1) {
      const count = { $add: [{ $cond: [IS_LIVE, '$count', 0] }, by] };
      const latest = expiryIn(windowMs);
      const expires = { $cond: [IS_LIVE, { $min: ['$expires', latest] }, latest] };
      const lifetime = { $cond: [IS_LIVE, '$lifetime', windowMs] };
      const update = [
        { $set: { count, expires, lifetime } },
        { $set: { resetsInMs: { $subtract: ['$expires', '$$NOW'] } } },
      ];
      const counter = await run(() => counters.findOneAndUpdate(byId(key), update, UPSERTED));
      if (!counter) throw new Error(`Counter ${key} was not stored`);
      return { count: counter.count, resetsInMs: counter.resetsInMs };
    },

    counter(key) {
      const projection = { _id: 0, count: 1, resetsInMs: { $subtract: ['$expires', '$$NOW'] } };
      return run(() => counters.findOne({ ...byId(key), $expr: IS_LIVE }, { projection }));
    },

    async acquireLease(name, holder, ttlMs) {
      const heldByOther = { $and: [IS_LIVE, { $ne: ['$holder', { $literal: holder }] }] };
      const update = replaceUnless(heldByOther, { holder }, ttlMs);
      const lease = await run(() => leases.findOneAndUpdate(byId(name), update, UPSERTED));
      return lease?.holder === holder;
    },

    async releaseLease(name, holder) {
      await run(() => leases.deleteOne({ ...byId(name), holder: { $eq: holder } }));
    },

    leaseHolder: async (name) =>
      (await run(() => leases.findOne({ ...byId(name), $expr: IS_LIVE })))?.holder ?? null,

    async advanceCheckpoint(name, position) {
      await run(() => checkpoints.updateOne(byId(name), { $max: { position } }, { upsert: true }));
    },

    checkpoint: async (name) =>
      (await run(() => checkpoints.findOne(byId(name))))?.position ?? null,

    async purgeExpired() {
      for (const [name, lifetimeMs] of Object.entries(UNKNOWN_LIFETIMES)) {
        await run(() => db.collection(name).deleteMany({ $expr: { $not: [IS_LIVE] } }));
        await run(() => db.collection(name).updateMany(...withinLifetime(lifetimeMs)));
      }
    },

    probe: () => mongo.probe('state_'),
    close: async () => {},
  };
}

function byId(id: string): { _id: { $eq: string } } {
  return { _id: { $eq: id } };
}
