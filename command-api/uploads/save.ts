import { isDeepStrictEqual } from 'node:util';
import { notFound } from '../../contracts/errors.ts';
import { defaultRules, type MappedColumn } from '../../contracts/upload-rules.ts';
import {
  type UploadDefinition,
  type UploadEdit,
  uploadInput,
  type UploadInput,
} from '../../contracts/uploads.ts';
import { parse } from '../../contracts/validation.ts';
import type { Core } from '../../core/core.ts';
import { type Cause, writtenBefore } from '../../core/journal/cause.ts';
import { checkVersion, difference } from '../../core/journal/edits.ts';
import { forgetResource, loadUpload, resourceOf } from '../../core/resources.ts';
import { claiming } from '../../core/runtime/claims.ts';
import {
  type Upload,
  type UploadCommand,
  uploadDecider,
  uploadStream,
} from '../../core/uploads.ts';
import { checkEncoding } from './check.ts';
import { fitTable } from './fit-table.ts';
import { mappingByTitle } from './present.ts';
import { editedRules, storedRules } from './rules.ts';

/** An edit of any other field needs no database, so it works while that is away. */
const ABOUT_THE_TABLE = [
  'tableName',
  'dataSourceId',
  'columns',
  'validationRules',
  'mode',
  'keyColumns',
];

async function execute(
  core: Core,
  id: string,
  command: UploadCommand,
  cause: Cause,
): Promise<Upload> {
  const { state } = await core.journal.execute(uploadStream(id), uploadDecider, command, cause);
  if (!state) throw notFound('Upload configuration');
  return state;
}

export async function createUpload(core: Core, input: UploadInput, cause: Cause): Promise<Upload> {
  await checkEncoding(input);
  const { columnMapping: columns, validationRules, createTable, ...fields } = input;
  const rules = storedRules(validationRules ?? defaultRules(columns), columns);
  const wanted = { ...fields, columns, validationRules: rules };
  const id = cause.commandId;
  return claiming(core, uploadStream(id), async () => {
    // A repeat must not trip over the table that it made the first time.
    const earlier = await loadUpload(core, id);
    const definition = earlier?.definition ?? (await fitTable(core, wanted, createTable));
    return execute(core, id, { type: 'Create', id, definition, createdTable: createTable }, cause);
  });
}

/** An object moves titles such as 2025 to the front, which is no wish to reorder them. */
function mappingIn(edit: UploadEdit, stored: MappedColumn[]): unknown {
  const { columnMapping = stored } = edit;
  return JSON.stringify(columnMapping) === JSON.stringify(mappingByTitle(stored))
    ? stored
    : columnMapping;
}

async function edited(
  core: Core,
  before: UploadDefinition,
  edit: UploadEdit,
): Promise<UploadDefinition> {
  const { validationRules: storedBefore, ...rest } = before;
  const input = parse(uploadInput, {
    ...rest,
    ...edit,
    columnMapping: mappingIn(edit, before.columns),
  });
  await checkEncoding(input);
  const { columnMapping: columns, validationRules: given, createTable, ...fields } = input;
  const rules = editedRules(before, columns, given);
  const isSame = isDeepStrictEqual(rules, storedRules(storedBefore, before.columns));
  const keepsRules = isSame && isDeepStrictEqual(columns, before.columns);
  const wanted = { ...fields, columns, validationRules: keepsRules ? storedBefore : rules };

  const changed = Object.keys(difference(before, wanted)?.after ?? {});
  if (!createTable && !changed.some((field) => ABOUT_THE_TABLE.includes(field))) return wanted;
  const isMoved = changed.includes('tableName') || changed.includes('dataSourceId');
  const warehouse = await core.warehouses.open(wanted.dataSourceId);
  return fitTable(
    core,
    wanted,
    createTable && (isMoved || !(await warehouse.table(wanted.tableName))),
    before,
  );
}

/** One edit at a time, because two that are each valid may not be so together. */
export function editUpload(
  core: Core,
  id: string,
  edit: UploadEdit,
  cause: Cause,
): Promise<Upload> {
  return claiming(core, uploadStream(id), async () => {
    const upload = await loadUpload(core, id);
    if (!upload || upload.deleted) throw notFound('Upload configuration');
    const { version, reason } = edit;
    const history = await core.journal.read(uploadStream(id));
    if (writtenBefore(history, cause).length > 0) return upload;
    checkVersion(version, upload.version);
    const changes = await edited(core, upload.definition, edit);
    return execute(core, id, { type: 'Edit', changes, version: upload.version, reason }, cause);
  });
}

export async function deleteUpload(
  core: Core,
  id: string,
  reason: string | undefined,
  cause: Cause,
): Promise<Upload> {
  const upload = await execute(core, id, { type: 'Delete', reason }, cause);
  await forgetResource(core, resourceOf(upload), cause);
  return upload;
}
