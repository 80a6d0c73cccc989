import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { START } from '../adapters/event-log/port.ts';
import { INSTALLATION_STREAM, LOG_FORMAT } from '../contracts/installation.ts';
import { type Installation, installationDecider } from '../domain/installation.ts';
import type { Core } from './core.ts';
import { causedBy } from './journal/cause.ts';

/** The state store's space for facts about the stores themselves. */
export const META = 'meta';
/** The key under which a restore marks the stores until it has finished. */
export const RESTORING = 'restoring';
/** The state store's key, and the file store's file, that name the installation. */
export const INSTALLATION_MARK = 'installation';

export function loadInstallation({ journal }: Pick<Core, 'journal'>): Promise<Installation | null> {
  return journal.load(INSTALLATION_STREAM, installationDecider);
}

/** The installation that each store beside the log says it belongs to. */
async function storeMarks({ state, files, reads }: Core): Promise<Record<string, string | null>> {
  const file = await files.read(INSTALLATION_MARK);
  return {
    'state store': await state.get<string>(META, INSTALLATION_MARK),
    'file store': file && (await text(file)),
    'read store': (await reads.head())?.installationId ?? null,
  };
}

export async function markStores({ state, files }: Core, installationId: string): Promise<void> {
  await state.add(META, INSTALLATION_MARK, installationId);
  if (!(await files.stat(INSTALLATION_MARK)))
    await files.write(INSTALLATION_MARK, [Buffer.from(installationId)]);
}

async function create(core: Core): Promise<Installation> {
  const hasEvents = (await core.log.end()) !== START;
  const { state } = hasEvents
    ? { state: await loadInstallation(core) }
    : await core.journal.execute(
        INSTALLATION_STREAM,
        installationDecider,
        { id: randomUUID() },
        causedBy(),
      );
  if (!state)
    throw new Error('The event log holds events, but no Almanac installation. Use an empty one.');
  return state;
}

/** Checks that the stores belong together, to this key and to this version, or makes them so if new. */
export async function openInstallation(core: Core): Promise<Installation> {
  if (await core.state.get(META, RESTORING)) {
    throw new Error('These stores hold an unfinished restore. Empty them, and restore again.');
  }
  // A new installation writes its event first and its marks last. Reading them in the opposite order
  // means that a server which starts at the same time never looks like another installation.
  const marks = await storeMarks(core);
  const known = await loadInstallation(core);
  for (const [store, id] of Object.entries(marks)) {
    if (id !== null && id !== known?.id) {
      throw new Error(
        `The ${store} belongs to installation ${id}, but the event log ${known ? `to ${known.id}` : 'is empty'}.`,
      );
    }
  }
  const installation = known ?? (await create(core));
  if (installation.format > LOG_FORMAT) {
    throw new Error(
      `The event log has format ${installation.format}, from a newer version of Almanac. Upgrade to open it.`,
    );
  }
  if (installation.keyId !== core.keys.id) {
    throw new Error('SECRET_KEY is not the key that this installation was made with.');
  }
  await markStores(core, installation.id);
  return installation;
}
