// All destinations share one stream, so that one append settles that a name is free.
import type { DestinationDefinition, DestinationEvent } from '../contracts/destination-events.ts';
import { destinationMessages, MAX_DESTINATIONS } from '../contracts/destinations.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { conflict, notFound } from '../contracts/errors.ts';
import { checkVersion, type Decider, difference } from './decider.ts';
import { checkUnused, existing, isNameTaken, type Registered, withEntry } from './register.ts';

export const DESTINATIONS_STREAM = 'destinations';

export type Destination = Registered<DestinationDefinition>;
export type Destinations = ReadonlyMap<string, Destination>;

export type DestinationCommand =
  | { type: 'Create'; id: string; definition: DestinationDefinition }
  | {
      type: 'Edit';
      id: string;
      changes: Partial<Omit<DestinationDefinition, 'type'>>;
      /** The fields in the vault that the new `secretId` changes. */
      replaced: string[];
      version?: number;
    }
  /** `usedBy` names the reports that go to it. */
  | { type: 'Delete'; id: string; usedBy: string[] };

function checkName(destinations: Destinations, id: string, name: string): void {
  if (isNameTaken(destinations, id, name))
    throw conflict('duplicate', destinationMessages.nameTaken(name), 'name');
}

function decide(command: DestinationCommand, destinations: Destinations): DestinationEvent[] {
  const destinationId = command.id;
  if (command.type === 'Create') {
    if (destinations.has(destinationId)) return [];
    checkName(destinations, destinationId, command.definition.name);
    if (existing(destinations).length >= MAX_DESTINATIONS)
      throw conflict('too_many', destinationMessages.tooMany);
    return [{ type: 'DestinationCreated', data: { destinationId, ...command.definition } }];
  }

  const destination = destinations.get(destinationId);
  if (!destination || destination.deleted) throw notFound('Destination');
  const { definition, version } = destination;
  if (command.type === 'Delete') {
    checkUnused('destination', command.usedBy);
    return [{ type: 'DestinationDeleted', data: { destinationId, name: definition.name } }];
  }

  checkVersion(command.version, version);
  const change = difference<typeof command.changes>(definition, command.changes);
  if (!change) return [];
  const name = change.after.name ?? definition.name;
  checkName(destinations, destinationId, name);
  const { replaced } = command;
  return [
    {
      type: 'DestinationUpdated',
      data: { destinationId, name, version: version + 1, ...change, replaced },
    },
  ];
}

function evolve(destinations: Destinations, event: Recorded<DestinationEvent>): Destinations {
  const before = destinations.get(event.data.destinationId);
  switch (event.type) {
    case 'DestinationCreated': {
      const { destinationId: id, ...definition } = event.data;
      const created = { id, definition, deleted: false, version: 1, createdAt: event.at };
      return withEntry(destinations, created);
    }
    case 'DestinationUpdated': {
      if (!before) return destinations;
      const definition = { ...before.definition, ...event.data.after };
      return withEntry(destinations, { ...before, definition, version: event.data.version });
    }
    case 'DestinationDeleted':
      return withEntry(destinations, before && { ...before, deleted: true });
  }
}

export const destinationDecider: Decider<DestinationCommand, Destinations, DestinationEvent> = {
  initial: new Map(),
  decide,
  evolve,
};
