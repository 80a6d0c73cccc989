import type { Recorded } from '../contracts/envelope.ts';
import { notFound } from '../contracts/errors.ts';
import type { UploadDefinition, UploadEvent } from '../contracts/uploads.ts';
import { checkVersion, type Decider, difference } from './decider.ts';

export interface Upload {
  id: string;
  definition: UploadDefinition;
  deleted: boolean;
  version: number;
  createdBy: string;
  createdAt: string;
  updatedAt: string;
}

export type UploadCommand =
  | { type: 'Create'; id: string; definition: UploadDefinition; createdTable: boolean }
  | { type: 'Edit'; changes: Partial<UploadDefinition>; version?: number; reason?: string }
  | { type: 'NoteMove' }
  | { type: 'Delete'; reason?: string };

export function uploadStream(id: string): string {
  return `master_upload-${id}`;
}

function decide(command: UploadCommand, upload: Upload | null): UploadEvent[] {
  if (command.type === 'Create') {
    const { id: uploadId, definition, createdTable } = command;
    return upload ? [] : [{ type: 'UploadCreated', data: { uploadId, definition, createdTable } }];
  }
  if (command.type === 'NoteMove') {
    if (!upload || upload.deleted) return [];
    return [{ type: 'UploadRefiled', data: { uploadId: upload.id, version: upload.version + 1 } }];
  }
  if (!upload || upload.deleted) throw notFound('Upload configuration');
  const about = { uploadId: upload.id, reason: command.reason };
  if (command.type === 'Delete')
    return [{ type: 'UploadDeleted', data: { ...about, name: upload.definition.name } }];

  checkVersion(command.version, upload.version);
  const change = difference(upload.definition, command.changes);
  if (!change) return [];
  const definition = { ...upload.definition, ...change.after };
  return [
    {
      type: 'UploadUpdated',
      data: { ...about, version: upload.version + 1, definition, before: change.before },
    },
  ];
}

function evolve(upload: Upload | null, event: Recorded<UploadEvent>): Upload | null {
  const updatedAt = event.at;
  switch (event.type) {
    case 'UploadCreated': {
      const { uploadId: id, definition } = event.data;
      return {
        id,
        definition,
        deleted: false,
        version: 1,
        createdBy: event.actor.username,
        createdAt: updatedAt,
        updatedAt,
      };
    }
    case 'UploadUpdated':
      return (
        upload && {
          ...upload,
          definition: event.data.definition,
          version: event.data.version,
          updatedAt,
        }
      );
    case 'UploadRefiled':
      return upload && { ...upload, version: event.data.version };
    case 'UploadDeleted':
      return upload && { ...upload, deleted: true, updatedAt };
  }
}

export const uploadDecider: Decider<UploadCommand, Upload | null, UploadEvent> = {
  initial: null,
  decide,
  evolve,
};
