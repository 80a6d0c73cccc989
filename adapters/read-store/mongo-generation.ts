import type { Collection } from 'mongodb';
import type { Mongo } from '../mongo/connection.ts';
import { duplicatesOf } from '../mongo/errors.ts';
import { whileListed } from './mongo-catalog.ts';
import { fromStored, type StoredDoc, toStored } from './mongo-documents.ts';
import { filterOf, keyOf, sortOf } from './mongo-query.ts';
import { storedName } from './names.ts';
import type { Doc, Generation, Group, Query, Scalar } from './port.ts';

/**
 * How many records go in one request. The driver encodes a request in one go, which holds up the
 * event loop.
 */
const WRITE_BATCH = 2000;
const ID_BATCH = 10_000;

type Docs = Collection<StoredDoc>;

export function mongoGeneration(mongo: Mongo, name: string, total: Total): Generation {
  function use<T>(
    access: 'read' | 'write',
    collection: string,
    work: (docs: Docs) => Promise<T>,
  ): Promise<T> {
    return whileListed(mongo, name, access, () =>
      work(mongo.db.collection<StoredDoc>(storedName(name, collection), mongo.durable)),
    );
  }

  async function find<T extends Doc>(collection: string, query: Query): Promise<T[]> {
    const { where = [], sort, offset: skip, limit } = query;
    const options = { sort: sortOf(sort), skip, limit, allowDiskUse: true };
    const found = await use('read', collection, async (docs) =>
      // MongoDB takes a limit of 0 for no limit.
      limit === 0 ? [] : docs.find(filterOf(where), options).toArray(),
    );
    return found.map(fromStored<T>);
  }

  /**
   * `first` tries to store a batch, and fails on an id that is taken. Those records, which are stale
   * or lost a race to be inserted, then replace the stored ones if they are newer.
   */
  function writer(first: (docs: Docs, batch: StoredDoc[]) => Promise<unknown>): Generation['put'] {
    return async (collection, records) => {
      if (records.length === 0) return;
      await use('write', collection, async (docs) => {
        for (let start = 0; start < records.length; start += WRITE_BATCH) {
          const batch = records.slice(start, start + WRITE_BATCH).map(toStored);
          const taken = await duplicatesOf(first(docs, batch));
          const again = taken.flatMap((place) => batch[place] ?? []);
          if (again.length > 0) await replaceOlder(docs, again, false);
        }
      });
    };
  }

  return {
    find,
    get: (collection, ids) => find(collection, { where: [{ op: 'in', field: 'id', values: ids }] }),
    put: writer((docs, batch) => replaceOlder(docs, batch, true)),
    insert: writer((docs, batch) => docs.insertMany(batch, { ordered: false })),

    count: (collection, where) =>
      use('read', collection, (docs) =>
        where.length === 0 ? total(docs) : docs.countDocuments(filterOf(where)),
      ),

    async ids(collection, where) {
      const found = await use('read', collection, (docs) =>
        docs.find(filterOf(where), { projection: { _id: 1 }, batchSize: ID_BATCH }).toArray(),
      );
      return found.map(({ _id }) => _id);
    },

    async changed(collection, { after, where, limit }) {
      const only = { $project: { position: 1 } };
      const [found] = await use('read', collection, (docs) =>
        docs
          .aggregate<Record<'all' | 'matching', StoredDoc[]>>([
            { $match: { position: { $gt: after } } },
            { $limit: limit },
            { $facet: { all: [only], matching: [{ $match: filterOf(where) }, only] } },
          ])
          .toArray(),
      );
      const { all = [], matching = [] } = found ?? {};
      const matched = new Set(matching.map(({ _id }) => _id));
      return all.map(({ _id: id, position }) => ({ id, position, matches: matched.has(id) }));
    },

    async group(collection, { where, by, measure }) {
      const measured = measure ? `$${keyOf(measure)}` : null;
      const key = by.map((field) => ({ $ifNull: [`$${keyOf(field)}`, null] }));
      const totals = { count: { $sum: 1 }, sum: { $sum: measured }, max: { $max: measured } };
      const groups = await use('read', collection, (docs) =>
        docs
          .aggregate<Omit<Group, 'key'> & { _id: { key: Scalar[] } }>(
            [
              { $match: filterOf(where) },
              { $group: { _id: { key }, ...totals } },
              { $sort: { _id: 1 } },
            ],
            { allowDiskUse: true },
          )
          .toArray(),
      );
      return groups.map(({ _id, count, sum, max }) => ({ key: _id.key, count, sum, max }));
    },
  };
}

function replaceOlder(docs: Docs, batch: StoredDoc[], upsert: boolean): Promise<unknown> {
  const replacements = batch.map((replacement) => {
    const filter = { _id: replacement._id, position: { $lt: replacement.position } };
    return { replaceOne: { filter, replacement, upsert } };
  });
  return docs.bulkWrite(replacements, { ordered: false });
}

type Total = (docs: Collection<StoredDoc>) => Promise<number>;

/**
 * Counts whole collections without walking them each time. MongoDB keeps a running total, which a
 * crash can leave wrong, so it is used only once a real count has confirmed it on this server.
 */
export function totals({ db }: Mongo): Total {
  let confirmed = new Set<string>();
  db.client.on('serverDescriptionChanged', () => (confirmed = new Set()));

  return async (docs) => {
    const running = await docs.estimatedDocumentCount();
    const onThisServer = confirmed;
    if (onThisServer.has(docs.collectionName)) return running;
    const counted = await docs.countDocuments({}, { hint: '_id_' });
    const steady = running === (await docs.estimatedDocumentCount());
    if (steady && counted === running) onThisServer.add(docs.collectionName);
    return counted;
  };
}
