import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import {
  type createDestination,
  destinationMessages,
  type DestinationSettings,
  SETTING_NAMES,
  type updateDestination,
} from '../../contracts/destinations.ts';
import { invalid, notFound } from '../../contracts/errors.ts';
import { checkVersion } from '../../domain/decider.ts';
import {
  type Destination,
  type DestinationCommand,
  destinationDecider,
} from '../../domain/destinations.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { eraseIfReplaced } from '../vault/erase.ts';
import { type Deposit, withDeposit } from '../vault/records.ts';
import { checkedSettings, settingsAfter } from './settings.ts';
import { destinationStream, sealedRecord, unseal } from './stored.ts';

/** `before` is the destination as it was. A secret of it that the command replaces is erased. */
async function execute(
  core: Core,
  { id, before }: { id: string; before?: Destination },
  prepare: (deposit: Deposit) => DestinationCommand | Promise<DestinationCommand>,
  cause: Cause,
): Promise<Destination> {
  const { state } = await withDeposit(core.state, (deposit) =>
    destinationStream(core).execute(destinationDecider, () => prepare(deposit), cause),
  );
  const destination = state.get(id);
  if (!destination) throw notFound('Destination');
  const kept = destination.deleted ? null : destination.definition.secretId;
  await eraseIfReplaced(core, before?.definition.secretId, kept);
  return destination;
}

export function addDestination(
  core: Core,
  { name, type, ...given }: z.infer<typeof createDestination>,
  cause: Cause,
): Promise<Destination> {
  const id = cause.commandId;
  async function prepare(deposit: Deposit): Promise<DestinationCommand> {
    const settings = await checkedSettings(core, type, settingsAfter(type, {}, given));
    const { path = null, hostKey = null, ...sealed } = settings;
    const secretId = type === 'folder' ? null : await deposit(sealedRecord(core.keys, sealed));
    return { type: 'Create', id, definition: { name, type, path, hostKey, secretId } };
  }
  return execute(core, { id }, prepare, cause);
}

function replacedInVault(before: DestinationSettings, after: DestinationSettings): string[] {
  return SETTING_NAMES.filter(
    (name) => name !== 'path' && name !== 'hostKey' && before[name] !== after[name],
  );
}

export function editDestination(
  core: Core,
  before: Destination,
  { name, version, type: givenType, ...given }: z.infer<typeof updateDestination>,
  cause: Cause,
): Promise<Destination> {
  const { id } = before;
  const { type } = before.definition;

  async function prepare(deposit: Deposit): Promise<DestinationCommand> {
    if (givenType && givenType !== type) throw invalid({ type: destinationMessages.typeIsFixed });
    const { destination, settings } = await unseal(core, before);
    checkVersion(version, destination.version);
    const { hostKey: pinned } = destination.definition;
    const stored = settings ?? (pinned ? { hostKey: pinned } : {});
    const wanted = settingsAfter(type, stored, given);
    if (isDeepStrictEqual(wanted, stored))
      return { type: 'Edit', id, changes: { name }, replaced: [], version };

    const { path = null, hostKey = null, ...sealed } = await checkedSettings(core, type, wanted);
    const replaced = replacedInVault(stored, sealed);
    const secretId =
      replaced.length > 0 ? await deposit(sealedRecord(core.keys, sealed)) : undefined;
    const changes = { name, path, hostKey, secretId };
    // These settings build on those that were read, so an edit that came between must stop them.
    return { type: 'Edit', id, changes, replaced, version: destination.version };
  }
  return execute(core, { id, before }, prepare, cause);
}

/** `usedBy` names reports that go to it, which the read models know. */
export function deleteDestination(
  core: Core,
  before: Destination,
  usedBy: string[],
  cause: Cause,
): Promise<Destination> {
  const { id } = before;
  return execute(core, { id, before }, () => ({ type: 'Delete', id, usedBy }), cause);
}
