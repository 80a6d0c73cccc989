import { z } from 'zod';
import { accessChange, accessRow, auditEvent, evidence, seal } from '../../contracts/audit.ts';
import { autoMailReport } from '../../contracts/auto-mail.ts';
import { backup } from '../../contracts/backups.ts';
import { batch, batchSummary } from '../../contracts/batches.ts';
import { dataSource } from '../../contracts/data-sources.ts';
import { delivery } from '../../contracts/deliveries.ts';
import { errorBody } from '../../contracts/errors.ts';
import { execution } from '../../contracts/executions.ts';
import { grant } from '../../contracts/grants.ts';
import { outboxMessage } from '../../contracts/outbox.ts';
import { instantReport, rowPage } from '../../contracts/reports.ts';
import { upload } from '../../contracts/uploads.ts';
import { user } from '../../contracts/users.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The records that get a name in the document, and so a type in a generated client. */
const NAMED = {
  Error: errorBody,
  User: user,
  Grant: grant,
  InstantReport: instantReport,
  AutoMailReport: autoMailReport,
  Execution: execution,
  RowPage: rowPage,
  Delivery: delivery,
  DataSource: dataSource,
  Upload: upload,
  Batch: batch,
  BatchSummary: batchSummary,
  Backup: backup,
  OutboxMessage: outboxMessage,
  AuditEvent: auditEvent,
  AccessRow: accessRow,
  AccessChange: accessChange,
  Evidence: evidence,
  Seal: seal,
};
const NAMES = new Map<unknown, string>(
  Object.entries(NAMED).map(([name, schema]) => [schema, name]),
);

function convert(schema: z.ZodType, io: 'input' | 'output', inlined?: z.core.$ZodType): JsonSchema {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // A later release may add fields to an answer.
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
      if (jsonSchema.format) delete jsonSchema.pattern;
      for (const bound of ['minimum', 'maximum', 'maxLength'] as const) {
        if (Math.abs(jsonSchema[bound] ?? 0) === Number.MAX_SAFE_INTEGER) delete jsonSchema[bound];
      }
      const name = io === 'output' && zodSchema !== inlined && NAMES.get(zodSchema);
      if (!name) return;
      for (const keyword of Object.keys(jsonSchema)) delete jsonSchema[keyword];
      jsonSchema.$ref = `#/components/schemas/${name}`;
    },
  });
  return converted;
}

export function requestSchema(schema: z.ZodType): JsonSchema {
  return convert(schema, 'input');
}

export function answerSchema(schema: z.ZodType): JsonSchema {
  return convert(schema, 'output');
}

export function namedSchemas(): Record<string, JsonSchema> {
  return Object.fromEntries(
    Object.entries(NAMED).map(([name, schema]) => [name, convert(schema, 'output', schema)]),
  );
}
