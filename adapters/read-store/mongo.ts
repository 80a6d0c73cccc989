import { codeOf } from '../faults.ts';
import { collectionsWith, type Mongo } from '../mongo/connection.ts';
import { CATALOG, catalogOf, dropCollections, freshCatalog, whileListed } from './mongo-catalog.ts';
import { mongoGeneration, totals } from './mongo-generation.ts';
import { keyOf } from './mongo-query.ts';
import { indexFields, storedName } from './names.ts';
import type { ReadStore } from './port.ts';

const FORMAT = 1;
const ALREADY_EXISTS = 48;

/**
 * Uses only the collections named `read_…`, which a rebuild can make again. Writes are still
 * durable: if MongoDB crashed and lost some, a projector that kept running would never repeat them.
 */
export async function openMongoReadStore(mongo: Mongo): Promise<ReadStore> {
  const { db, run, durable } = mongo;
  const catalog = catalogOf(mongo);
  const total = totals(mongo);
  await mongo.checkFormat('read', FORMAT);

  return {
    head: () => run(async () => (await freshCatalog(mongo))?.head ?? null),
    generation: (name) => mongoGeneration(mongo, name, total),

    create: (generation, collections) =>
      run(async () => {
        const names = collections.map(({ name }) => storedName(generation, name));
        await catalog.updateOne(
          CATALOG,
          { $addToSet: { generations: generation } },
          { upsert: true },
        );
        const creations = names.map((name) =>
          db.createCollection(name).catch((error: unknown) => {
            if (codeOf(error) !== ALREADY_EXISTS) throw error;
          }),
        );
        await Promise.all(creations);
      }),

    index: (generation, collections) =>
      whileListed(mongo, generation, 'write', async () => {
        for (const { name, indexes } of collections) {
          const specs = indexes
            .map(indexFields)
            .filter((fields) => fields.length > 1)
            .map((fields) => ({ key: new Map(fields.map((field) => [keyOf(field), 1 as const])) }));
          if (specs.length > 0)
            await db.collection(storedName(generation, name), durable).createIndexes(specs);
        }
      }),

    async activate(head, replaces) {
      const filter = {
        ...CATALOG,
        generations: head.generation,
        'head.generation': { $eq: replaces },
      };
      return (await run(() => catalog.updateOne(filter, { $set: { head } }))).matchedCount > 0;
    },

    async advance(generation, checkpoint) {
      const filter = { ...CATALOG, 'head.generation': generation };
      const update = { $max: { 'head.checkpoint': checkpoint } };
      return (await run(() => catalog.updateOne(filter, update))).matchedCount > 0;
    },

    generations: () =>
      run(async () => {
        const listed = (await catalog.findOne(CATALOG))?.generations ?? [];
        // A drop that was cut short leaves collections behind, which the next drop removes.
        const found = (await collectionsWith(db, 'read_')).flatMap(
          (name) => /^read_([a-z0-9]+)_/.exec(name)?.[1] ?? [],
        );
        return [...new Set([...listed, ...found])].sort();
      }),

    drop: (generation) =>
      run(async () => {
        const unused = { ...CATALOG, 'head.generation': { $ne: generation } };
        await catalog.updateOne(unused, { $pull: { generations: generation } });
        const listed = await catalog.findOne({ ...CATALOG, generations: generation });
        if (!listed) await dropCollections(mongo, generation);
      }),

    probe: () => mongo.probe('read_'),
    close: async () => {},
  };
}
