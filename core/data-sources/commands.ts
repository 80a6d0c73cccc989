import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type {
  createDataSource,
  DataSourceDefinition,
  updateDataSource,
} from '../../contracts/data-sources.ts';
import { invalid, notFound } from '../../contracts/errors.ts';
import {
  type DataSource,
  type DataSourceCommand,
  dataSourceDecider,
  dataSourceStream,
} from '../../domain/data-sources.ts';
import { UrlError } from '../../warehouse/errors.ts';
import { type Account, parseUrl, redactUrl } from '../../warehouse/url.ts';
import type { Core } from '../core.ts';
import { forgetResource } from '../grants/commands.ts';
import type { Cause } from '../journal/cause.ts';
import { eraseIfReplaced } from '../vault/erase.ts';
import { type Deposit, withDeposit } from '../vault/records.ts';
import { storedUrls, type Urls, urlsRecord } from './warehouses.ts';

type Connection = Omit<DataSourceDefinition, 'name'>;

function accountOf(field: string, url: string): Account {
  try {
    return parseUrl(url);
  } catch (error) {
    throw error instanceof UrlError ? invalid({ [field]: error.message }) : error;
  }
}

/** Checks the URLs, and puts them in the vault. */
async function storeConnection(
  core: Core,
  deposit: Deposit,
  { url, uploadUrl }: Urls,
): Promise<Connection> {
  const { dialect, database } = accountOf('url', url);
  if (uploadUrl && accountOf('uploadUrl', uploadUrl).dialect !== dialect) {
    throw invalid({
      uploadUrl: 'The upload URL must name the same kind of database as the report URL',
    });
  }
  return {
    dialect,
    database,
    secretId: await deposit(urlsRecord(core.keys, { url, uploadUrl })),
  };
}

/** A URL that comes back exactly as it was shown keeps its password. Any other never inherits it. */
function resolved<Given extends string | null>(
  given: Given | undefined,
  stored: string | undefined,
): Given | string | undefined {
  return given === undefined || (stored && given === redactUrl(stored)) ? stored : given;
}

/** The URLs after an edit, or `null` if the edit leaves it as it is. */
async function changedUrls(
  core: Core,
  source: DataSource,
  given: { url?: string; uploadUrl?: string | null },
): Promise<Urls | null> {
  const stored = await storedUrls(core, source);
  const url = resolved(given.url, stored?.url);
  const uploadUrl = resolved(given.uploadUrl, stored?.uploadUrl) ?? undefined;
  if (isDeepStrictEqual([url, uploadUrl], [stored?.url, stored?.uploadUrl])) return null;
  if (!url) throw invalid({ url: 'A connection URL is required' });
  return { url, uploadUrl };
}

/** `before` is the source as it was. A secret of it that the command replaces is erased. */
async function execute(
  core: Core,
  { id, before }: { id: string; before?: DataSource },
  prepare: (deposit: Deposit) => DataSourceCommand | Promise<DataSourceCommand>,
  cause: Cause,
): Promise<DataSource> {
  const { state: source } = await withDeposit(core.state, (deposit) =>
    core.journal.execute(dataSourceStream(id), dataSourceDecider, () => prepare(deposit), cause),
  );
  if (!source) throw notFound('Data source');
  const kept = source.deleted ? null : source.definition.secretId;
  await eraseIfReplaced(core, before?.definition.secretId, kept);
  return source;
}

export function addDataSource(
  core: Core,
  { name, url, uploadUrl }: z.infer<typeof createDataSource>,
  cause: Cause,
): Promise<DataSource> {
  const id = cause.commandId;
  async function prepare(deposit: Deposit): Promise<DataSourceCommand> {
    const connection = await storeConnection(core, deposit, {
      url,
      uploadUrl: uploadUrl ?? undefined,
    });
    return { type: 'Add', id, definition: { name, ...connection } };
  }
  return execute(core, { id }, prepare, cause);
}

export function editDataSource(
  core: Core,
  source: DataSource,
  { name, version, ...given }: z.infer<typeof updateDataSource>,
  cause: Cause,
): Promise<DataSource> {
  async function prepare(deposit: Deposit): Promise<DataSourceCommand> {
    const urls = await changedUrls(core, source, given);
    const connection = urls && (await storeConnection(core, deposit, urls));
    return { type: 'Edit', changes: { name, ...connection }, version };
  }
  return execute(core, { id: source.id, before: source }, prepare, cause);
}

/** `usedBy` names reports and upload configurations on the source, which the read models know. */
export async function removeDataSource(
  core: Core,
  source: DataSource,
  usedBy: string[],
  cause: Cause,
): Promise<DataSource> {
  const { id, definition } = source;
  const removed = await execute(
    core,
    { id, before: source },
    () => ({ type: 'Remove', usedBy }),
    cause,
  );
  const target = { resourceType: 'data_source', resourceId: id } as const;
  await forgetResource(core, { ...target, resourceName: definition.name }, cause);
  return removed;
}
