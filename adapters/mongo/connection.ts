import { MongoClient, MongoNetworkError, type Db, type MongoClientOptions } from 'mongodb';
import { messageOf, Unavailable } from '../../contracts/errors.ts';
import { refuseNewerFormat } from '../faults.ts';
import { watchdog, within } from '../watchdog.ts';
import { explained, outage, SERVICE } from './errors.ts';
import { optionsFor, type WriteConcerns, writeConcerns } from './options.ts';

const SIZE_KEPT_MS = 10_000;

/** One database, shared by the stores. Each keeps to the collections with its own prefix. */
export interface Mongo extends WriteConcerns {
  db: Db;
  /** Runs `work` for as long as the server shows signs of life; throws `Unavailable` after that. */
  run<T>(work: () => Promise<T>): Promise<T>;
  /** Records a store's format version on first use, and refuses a newer one. */
  checkFormat(store: string, version: number): Promise<void>;
  /** Resolves when the server answers, with the recent size of the collections with this prefix. */
  probe(prefix: string): Promise<{ bytes: number }>;
  /** The stores' own `close` leaves the connection open for the others. */
  close(): Promise<void>;
}

/** TLS and credentials are options of the URL: `mongodb://user:password@host/almanac?tls=true`. */
export async function connectMongo(url: string): Promise<Mongo> {
  const { client: options, pingLimitMs } = optionsFor(url);
  const client = createClient(url, options);
  // Pings have a connection to themselves, so that a busy pool does not pass for an outage.
  const pinger = createClient(url, { ...options, minPoolSize: 0, maxPoolSize: 1 });
  const watch = watchdog(SERVICE, () => ping(pinger), pingLimitMs);
  const db = client.db(namesDatabase(url) ? undefined : 'almanac');
  const sizes = new Map<string, { bytes: number; until: number }>();
  let closed = false;

  async function run<T>(work: () => Promise<T>): Promise<T> {
    // After closing, the driver would otherwise reconnect, and keep the process alive.
    if (closed) throw new Unavailable(SERVICE, new Error('The connection is closed'));
    return watch(work()).catch((error: unknown) => {
      throw explained(error);
    });
  }

  async function close(): Promise<void> {
    closed = true;
    await within(2000, Promise.all([client.close(), pinger.close()])).catch(() => {});
  }

  let concerns: WriteConcerns;
  try {
    await Promise.all([client.connect(), pinger.connect()]);
    concerns = writeConcerns(url, await watch(standsAlone(db)));
  } catch (error) {
    await close();
    throw outage(error);
  }

  return {
    db,
    ...concerns,
    run,
    close,

    async checkFormat(store, version) {
      const formats = db.collection<{ _id: string; version: number }>('formats', concerns.durable);
      const before = await run(() =>
        formats.findOneAndUpdate({ _id: store }, { $max: { version } }, { upsert: true }),
      );
      refuseNewerFormat(`The ${store} store in MongoDB`, before?.version ?? version, version);
    },

    probe: (prefix) =>
      run(async () => {
        await db.command({ ping: 1 });
        let size = sizes.get(prefix);
        if (!size || size.until < Date.now()) {
          size = { bytes: await sizeOf(db, prefix), until: Date.now() + SIZE_KEPT_MS };
          sizes.set(prefix, size);
        }
        return { bytes: size.bytes };
      }),
  };
}

/** Neither a member of a replica set nor the router of a sharded cluster. */
async function standsAlone(db: Db): Promise<boolean> {
  const { setName, msg } = await db.command({ hello: 1 });
  return setName === undefined && msg !== 'isdbgrid';
}

/** The driver carries reads and writes over to a new primary, but not a command like this. */
async function ping(client: MongoClient): Promise<void> {
  const once = (): Promise<unknown> => client.db().command({ ping: 1 });
  try {
    await once();
  } catch (error) {
    if (!(error instanceof MongoNetworkError)) throw outage(error);
    await once();
  }
}

export async function collectionsWith(db: Db, prefix: string): Promise<string[]> {
  const all = await db.listCollections({}, { nameOnly: true }).toArray();
  return all.map(({ name }) => name).filter((name) => name.startsWith(prefix));
}

async function sizeOf(db: Db, prefix: string): Promise<number> {
  const pipeline = [
    { $collStats: { storageStats: {} } },
    { $project: { bytes: '$storageStats.totalSize' } },
  ];
  const sizes = (await collectionsWith(db, prefix)).map((name) =>
    // A rebuild may drop a collection between the listing and this.
    db
      .collection(name)
      .aggregate<{ bytes: number }>(pipeline)
      .toArray()
      .catch(() => []),
  );
  return (await Promise.all(sizes)).flat().reduce((sum, { bytes }) => sum + bytes, 0);
}

function namesDatabase(url: string): boolean {
  return /^[^/]+\/\/[^/]+\/[^?]/.test(url);
}

function createClient(url: string, options: MongoClientOptions): MongoClient {
  try {
    return new MongoClient(url, options);
  } catch (error) {
    const reason = messageOf(error).replace(/mongodb(\+srv)?:\/\/\S*@\S*/g, 'the URL');
    // eslint-disable-next-line preserve-caught-error -- the cause may quote the URL and its password
    throw new Error(`The MongoDB URL is not valid. ${reason}`);
  }
}
