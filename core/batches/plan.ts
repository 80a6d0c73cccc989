import { createHash } from 'node:crypto';
import type { BatchOptions } from '../../contracts/batches.ts';
import { conflict } from '../../contracts/errors.ts';
import { type UploadDefinition, uploadMessages } from '../../contracts/uploads.ts';
import type { Start } from '../../domain/batches.ts';
import type { Upload } from '../../domain/uploads.ts';
import type { UploadInput, UploadTarget } from '../../sheets/upload-types.ts';
import type { WarehouseConfig } from '../../warehouse/port.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import type { Load } from './worker/batch-steps.ts';

export interface SentFile {
  name: string;
  bytes: Buffer;
}

export interface BatchRequest {
  upload: Upload;
  file: SentFile;
  options: BatchOptions;
  /** Its command id becomes the batch's id. */
  cause: Cause;
  /** To show beside those about the file. */
  warnings?: string[];
  /** Refuses if the sender lost access while the file waited and was read. */
  authoriseAgain?(): Promise<unknown>;
}

/** What the worker is told at each step, and what is recorded before the load. */
export interface Plan {
  target: UploadTarget;
  read: UploadInput;
  stage: { warehouse: WarehouseConfig; load: Load };
  start: Omit<Start, 'fileId' | 'sha256'>;
}

export function sha256Of(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The mapped columns as the table has them now. */
export async function targetOf(
  { warehouses }: Pick<Core, 'warehouses'>,
  { dataSourceId, tableName, columns: mapping, validationRules: rules }: UploadDefinition,
): Promise<UploadTarget> {
  const table = await (await warehouses.open(dataSourceId)).table(tableName);
  if (!table) {
    const message = `The table ${tableName} no longer exists. Edit the upload configuration.`;
    throw conflict('unknown_table', message);
  }
  const mapped = new Set(mapping.map(({ column }) => column));
  return { mapping, rules, columns: table.columns.filter(({ name }) => mapped.has(name)) };
}

export async function planOf(core: Core, request: BatchRequest): Promise<Plan> {
  const { upload, file, options, cause } = request;
  const { definition } = upload;
  if (!definition.isActive) throw conflict('inactive', uploadMessages.inactive);
  const { tableName, mode, roundDecimals } = definition;
  const { timeZone, limits } = core.config;
  const allOrNothing = options.allOrNothing || mode === 'replace';
  const target = await targetOf(core, definition);
  return {
    target,
    read: {
      ...target,
      bytes: file.bytes,
      fileName: file.name,
      limits,
      options: {
        sheet: options.sheet,
        encoding: options.encoding,
        dateOrder: options.dateOrder,
        decimalMark: options.decimalMark,
        shortRows: options.shortRows ?? definition.shortRows ?? undefined,
        strict: options.strict ?? definition.strict,
        saved: {
          encoding: definition.encoding ?? undefined,
          dateOrder: definition.dateOrder ?? undefined,
          decimalMark: definition.decimalMark ?? undefined,
        },
        roundDecimals,
        timeZone,
      },
    },
    stage: {
      warehouse: await core.warehouses.configOf(definition.dataSourceId),
      load: {
        table: tableName,
        columns: definition.columns.map(({ column }) => column),
        mode,
        keyColumns: mode === 'insert' ? [] : definition.keyColumns,
        allOrNothing,
        dryRun: options.dryRun,
        withFingerprint: options.dryRun || options.confirm !== undefined,
        timeZone,
      },
    },
    start: {
      batchId: cause.commandId,
      uploadId: upload.id,
      uploadName: definition.name,
      uploadVersion: upload.version,
      tableName,
      mode,
      allOrNothing,
      fileName: file.name,
      bytes: file.bytes.length,
    },
  };
}
