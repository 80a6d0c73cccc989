import type { Collection } from 'mongodb';
import type { Mongo } from '../mongo/connection.ts';
import type { StoredDoc } from './mongo-documents.ts';

export type Total = (docs: Collection<StoredDoc>) => Promise<number>;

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
