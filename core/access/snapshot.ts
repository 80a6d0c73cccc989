import { text } from 'node:stream/consumers';
import { Map as ImmutableMap } from 'immutable';
import {
  ACCESS_STREAM,
  type AccessState,
  type HeldGrant,
  NO_ACCESS,
  withAccount,
  withGrants,
} from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import {
  type FiledItem,
  type Folder,
  type Group,
  type Membership,
  withFolder,
  withGroup,
  withItem,
} from '../../domain/organisation.ts';
import type { Basics } from '../basics.ts';
import { EMPTY, type Tip } from '../journal/envelope.ts';
import type { Folded } from '../journal/stream.ts';

interface Snapshot {
  tip: Tip;
  accounts: Account[];
  groups: (Omit<Group, 'members'> & { members: [string, Membership][] })[];
  folders: Folder[];
  items: FiledItem[];
  grants: HeldGrant[];
  usersEverCreated: number;
  commands: [string, { revision: number; at: string }][];
}

type Stores = Pick<Basics, 'journal' | 'files' | 'keys' | 'tasks'>;

export const SNAPSHOT_FOLDER = 'snapshots/';
/** Raise the number when the state's shape changes: a snapshot is disposable, never migrated. */
const PREFIX = `${SNAPSHOT_FOLDER}access-2-`;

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
    groups: [...state.groups.values()].map((group) => ({ ...group, members: [...group.members] })),
    folders: [...state.folders.values()],
    items: [...state.items.values()],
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

function stateOf({
  accounts,
  groups,
  folders,
  items,
  grants,
  usersEverCreated,
}: Snapshot): AccessState {
  let state = accounts.reduce(withAccount, { ...NO_ACCESS, usersEverCreated });
  for (const group of groups)
    state = { ...state, ...withGroup(state, { ...group, members: ImmutableMap(group.members) }) };
  for (const folder of folders) state = { ...state, ...withFolder(state, folder) };
  for (const item of items) state = { ...state, ...withItem(state, item) };
  return withGrants(state, grants);
}

/** Where following the stream starts: the newest snapshot that matches the log, or nothing. */
export async function loadSnapshot(stores: Stores): Promise<Folded<AccessState>> {
  const snapshot = await newestSound(stores);
  if (!snapshot) return { state: NO_ACCESS, tip: EMPTY, commands: new Map() };
  return { state: stateOf(snapshot), tip: snapshot.tip, commands: new Map(snapshot.commands) };
}
