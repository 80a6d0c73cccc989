import type { CollectionOptions, MongoClientOptions, W } from 'mongodb';
import { urlOptions } from '../url-options.ts';
import { PING_LIMIT_MS } from '../watchdog.ts';

/** The driver prefers these to the URL's, so each is given only where the URL is silent. */
const DEFAULTS: MongoClientOptions = {
  appName: 'almanac',
  serverSelectionTimeoutMS: 2500,
  connectTimeoutMS: 5000,
  waitQueueTimeoutMS: 30_000,
};
const REPLICATION_LIMIT_MS = 10_000;

/** Without these the stores would give wrong answers, so no URL changes them. */
const FIXED: MongoClientOptions = {
  // A secondary may lag, and a command's answer promises that the next read sees it.
  readPreference: 'primary',
  ignoreUndefined: true,
};

/** The options with which a URL asks us to wait for a server. */
const WAITS = ['serverSelectionTimeoutMS', 'connectTimeoutMS', 'socketTimeoutMS', 'timeoutMS'];

export interface WriteConcerns {
  /**
   * For writes that must survive a crash: the answer comes once most members of a replica set have
   * the write in their journal.
   */
  durable: CollectionOptions;
  /**
   * For writes that may be lost in a crash. Only the newest can be, since the journal keeps their
   * order.
   */
  quick: CollectionOptions;
}

interface Options {
  client: MongoClientOptions;
  /** How long a server may be silent before it counts as lost. */
  pingLimitMs: number;
}

/** Our defaults, where the URL does not say otherwise. */
export function optionsFor(url: string): Options {
  const given = urlOptions(url);
  const defaults = Object.entries(DEFAULTS).filter(([name]) => given(name) === undefined);
  const waitsForEver = given('serverSelectionTimeoutMS') === '0';
  const longestWait = Math.max(...WAITS.map((name) => Number(given(name)) || 0));
  return {
    client: { ...Object.fromEntries(defaults), ...FIXED },
    pingLimitMs: waitsForEver ? Infinity : PING_LIMIT_MS + longestWait,
  };
}

/**
 * A server that stands alone is asked for `w: 1`. Asked for a majority, MongoDB 8 leaves the wait
 * for the journal to replication, so it answers first and a crash takes the write.
 */
export function writeConcerns(url: string, standsAlone: boolean): WriteConcerns {
  const given = urlOptions(url);
  const majority = standsAlone ? 1 : 'majority';
  const w = given('w') === 'majority' ? majority : membersOf(given('w'));
  const journal = given('journal');
  const wtimeoutMS = Number(given('wtimeoutMS') ?? given('wtimeout') ?? REPLICATION_LIMIT_MS);
  // Such a read sees only what most members have, and it must see the write before it.
  const readsMajority = given('readConcernLevel') === 'majority';
  return {
    durable: { writeConcern: { w: w ?? majority, journal: journal !== 'false', wtimeoutMS } },
    quick: {
      writeConcern: {
        w: w ?? (readsMajority ? majority : 1),
        journal: journal === 'true',
        wtimeoutMS,
      },
    },
  };
}

/** A count, `majority` or a tag. With 0 no write is answered, and the stores act on the answers. */
function membersOf(w: string | undefined): W | undefined {
  if (w === undefined || Number.isNaN(Number(w))) return w as W | undefined;
  return Number(w) || undefined;
}
