import { isDeepStrictEqual } from 'node:util';
import { notFound } from '../../contracts/errors.ts';
import { defaultRules, type MappedColumn } from '../../contracts/upload-rules.ts';
import {
  mappingByTitle,
  type NewUpload,
  type UploadDefinition,
  type UploadEdit,
  uploadInput,
} from '../../contracts/uploads.ts';
import { parse } from '../../contracts/validation.ts';
import { checkVersion, difference } from '../../domain/decider.ts';
import { placeOf } from '../../domain/folders.ts';
import {
  type Upload,
  type UploadCommand,
  uploadDecider,
  uploadStream,
} from '../../domain/uploads.ts';
import { type Asker, loadUpload, resourceOf, targetOf } from '../access/resources.ts';
import type { Core } from '../core.ts';
import { asksToMove, fileUnder } from '../folders/commands.ts';
import { forgetResource } from '../grants/commands.ts';
import type { Cause } from '../journal/cause.ts';
import type { Prepared } from '../journal/stream.ts';
import { underLock } from '../runtime/leases.ts';
import { checkEncoding } from './check.ts';
import { fitTable } from './fit-table.ts';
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
  command: Prepared<UploadCommand>,
  cause: Cause,
): Promise<Upload> {
  const { state } = await core.journal.execute(uploadStream(id), uploadDecider, command, cause);
  if (!state) throw notFound('Upload configuration');
  return state;
}

export async function createUpload(
  core: Core,
  { folderId, ...input }: NewUpload,
  cause: Cause,
): Promise<Upload> {
  const id = cause.commandId;
  async function prepare(): Promise<UploadCommand> {
    if (folderId) placeOf(await core.access.current(), folderId);
    await checkEncoding(input);
    const { columnMapping: columns, validationRules, createTable, ...fields } = input;
    const rules = storedRules(validationRules ?? defaultRules(columns), columns);
    const definition = await fitTable(
      core,
      { ...fields, columns, validationRules: rules },
      createTable,
    );
    return { type: 'Create', id, definition, createdTable: createTable };
  }
  // A repeat waits for the first, so that it does not trip over the table that is being made.
  const upload = await underLock(core, uploadStream(id), () => execute(core, id, prepare, cause));
  if (folderId) await fileUnder(core, resourceOf(upload), { folderId, isNew: true }, cause);
  return upload;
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
export async function editUpload(
  core: Core,
  asker: Asker,
  id: string,
  edit: UploadEdit,
  cause: Cause,
): Promise<Upload> {
  let versionBefore = 0;
  async function prepare(): Promise<UploadCommand> {
    const upload = await loadUpload(core, id);
    if (!upload || upload.deleted) throw notFound('Upload configuration');
    checkVersion(edit.version, upload.version);
    versionBefore = upload.version;
    const changes = await edited(core, upload.definition, edit);
    return { type: 'Edit', changes, version: upload.version, reason: edit.reason };
  }
  const { folderId, reason } = edit;
  const moves = asksToMove(asker, id, folderId);
  const saved = await underLock(core, uploadStream(id), () => execute(core, id, prepare, cause));
  if (!moves) return saved;
  await fileUnder(core, resourceOf(saved), { folderId, reason }, cause);
  const isEdited = saved.version > versionBefore;
  return isEdited ? saved : execute(core, id, { type: 'NoteMove' }, cause);
}

export async function deleteUpload(
  core: Core,
  id: string,
  reason: string | undefined,
  cause: Cause,
): Promise<Upload> {
  const upload = await execute(core, id, { type: 'Delete', reason }, cause);
  await forgetResource(core, targetOf(resourceOf(upload)), cause);
  return upload;
}
