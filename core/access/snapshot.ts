import { text } from 'node:stream/consumers';
import {
  ACCESS_STREAM,
  type AccessState,
  type Account,
  type HeldGrant,
  NO_ACCESS,
  withAccount,
  withGrants,
} from '../../domain/access.ts';
import type { Basics } from '../basics.ts';
import { EMPTY, type Tip } from '../journal/envelope.ts';
import type { Folded } from '../journal/stream.ts';

interface Snapshot {
  tip: Tip;
  accounts: Account[];
  grants: HeldGrant[];
  usersEverCreated: number;
  commands: [string, { revision: number; at: string }][];
}

type Stores = Pick<Basics, 'journal' | 'files' | 'keys' | 'tasks'>;

export const SNAPSHOT_FOLDER = 'snapshots/';
/** Raise the number when the state's shape changes: a snapshot is disposable, never migrated. */
const PREFIX = `${SNAPSHOT_FOLDER}access-1-`;

async function snapshotIds({ files }: Stores): Promise<string[]> {
  const ids: string[] = [];
  for await (const { id } of files.list(SNAPSHOT_FOLDER)) ids.push(id);
  return ids.sort();
}

/** Signed, because whoever could write the file store could otherwise make themselves an admin. */
export async function saveSnapshot(
  stores: Stores,
  { state, tip, commands }: Folded<AccessState>,
): Promise<void> {
  const { files, keys, tasks } = stores;
  const snapshot: Snapshot = {
    tip,
    accounts: [...state.accounts.values()],
    grants: [...state.grantsById.values()],
    usersEverCreated: state.usersEverCreated,
    commands: [...commands],
  };
  const json = JSON.stringify(snapshot);
  const id = `${PREFIX}${String(tip.revision).padStart(12, '0')}-${tasks.processId}`;
  await files.write(id, [Buffer.from(`${keys.id}.${keys.sign('snapshot', json)}\n${json}`)]);
  for (const other of await snapshotIds(stores)) if (other < id) await files.delete(other);
}

async function newestSound(stores: Stores): Promise<Snapshot | null> {
  const { files, keys, journal } = stores;
  const id = (await snapshotIds(stores)).findLast((each) => each.startsWith(PREFIX));
  const file = id ? await files.read(id) : null;
  // Another process may delete it half-way, having saved a newer one.
  const [signature, json] = file ? (await text(file).catch(() => '')).split('\n') : [];
  if (!json || signature !== `${keys.id}.${keys.sign('snapshot', json)}`) return null;
  const snapshot = JSON.parse(json) as Snapshot;
  const [last] = await journal.read(ACCESS_STREAM, { from: snapshot.tip.revision, limit: 1 });
  return last?.hash === snapshot.tip.hash ? snapshot : null;
}

/** Where following the stream starts: the newest snapshot that matches the log, or nothing. */
export async function loadSnapshot(stores: Stores): Promise<Folded<AccessState>> {
  const snapshot = await newestSound(stores);
  if (!snapshot) return { state: NO_ACCESS, tip: EMPTY, commands: new Map() };
  const { tip, accounts, grants, usersEverCreated, commands } = snapshot;
  const state = withGrants(
    accounts.reduce(withAccount, { ...NO_ACCESS, usersEverCreated }),
    grants,
  );
  return { state, tip, commands: new Map(commands) };
}
