import type { DataSourceDefinition, DataSourceEvent } from '../contracts/data-sources.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { conflict, notFound } from '../contracts/errors.ts';
import { checkVersion, type Decider, difference } from './decider.ts';

export interface DataSource {
  id: string;
  definition: DataSourceDefinition;
  deleted: boolean;
  version: number;
  createdAt: string;
}

export type DataSourceCommand =
  | { type: 'Add'; id: string; definition: DataSourceDefinition }
  | { type: 'Edit'; changes: Partial<DataSourceDefinition>; version?: number }
  /** `usedBy` names the reports and upload configurations that are still on it. */
  | { type: 'Remove'; usedBy: string[] };

export function dataSourceStream(id: string): string {
  return `data_source-${id}`;
}

function decide(command: DataSourceCommand, source: DataSource | null): DataSourceEvent[] {
  if (command.type === 'Add') {
    return source
      ? []
      : [{ type: 'DataSourceAdded', data: { dataSourceId: command.id, ...command.definition } }];
  }
  if (!source || source.deleted) throw notFound('Data source');
  const about = { dataSourceId: source.id, name: source.definition.name };
  if (command.type === 'Remove') {
    if (command.usedBy.length === 0) return [{ type: 'DataSourceRemoved', data: about }];
    throw conflict('in_use', `This data source is still in use by: ${command.usedBy.join(', ')}`);
  }

  checkVersion(command.version, source.version);
  const change = difference(source.definition, command.changes);
  if (!change) return [];
  const name = change.after.name ?? about.name;
  return [
    { type: 'DataSourceUpdated', data: { ...about, name, version: source.version + 1, ...change } },
  ];
}

function evolve(source: DataSource | null, event: Recorded<DataSourceEvent>): DataSource | null {
  switch (event.type) {
    case 'DataSourceAdded': {
      const { dataSourceId: id, ...definition } = event.data;
      return { id, definition, deleted: false, version: 1, createdAt: event.at };
    }
    case 'DataSourceUpdated':
      return (
        source && {
          ...source,
          definition: { ...source.definition, ...event.data.after },
          version: event.data.version,
        }
      );
    case 'DataSourceRemoved':
      return source && { ...source, deleted: true };
  }
}

export const dataSourceDecider: Decider<DataSourceCommand, DataSource | null, DataSourceEvent> = {
  initial: null,
  decide,
  evolve,
};
