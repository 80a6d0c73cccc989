import { type Can, may } from '../../contracts/access.ts';
import {
  abilities,
  type Access,
  accessOf,
  type Guarded,
  isExpired,
} from '../../contracts/access-rule.ts';
import { isId } from '../../contracts/fields.ts';
import type { ResourceType, Target } from '../../contracts/grants.ts';
import type { Parameter } from '../../contracts/parameters.ts';
import { DEFAULT_DATA_SOURCE, type ReportKind } from '../../contracts/reports.ts';
import { type AccessState, grantsHeldBy, type HeldGrant, lookupsIn } from '../../domain/access.ts';
import { dataSourceDecider, dataSourceStream } from '../../domain/data-sources.ts';
import { folderAndBelow, folderPath, itemsIn } from '../../domain/organisation.ts';
import { adminsEdit, type Report, reportDecider, reportStream } from '../../domain/reports.ts';
import { type Upload, uploadDecider, uploadStream } from '../../domain/uploads.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Core } from '../core.ts';
import { defaultSourceName } from '../data-sources/warehouses.ts';

/** A report or an upload configuration, as the access rule sees it. */
export interface Resource extends Guarded {
  name: string;
  deleted: boolean;
}

type Log = Pick<Core, 'journal'>;
export type Asker = Pick<Caller, 'account' | 'access' | 'at'>;

/** From the report's own stream, deleted or not. */
export async function loadReport(
  { journal }: Log,
  kind: ReportKind,
  id: string,
): Promise<Report | null> {
  return isId(id) ? journal.load(reportStream(kind, id), reportDecider) : null;
}

export async function loadUpload({ journal }: Log, id: string): Promise<Upload | null> {
  return isId(id) ? journal.load(uploadStream(id), uploadDecider) : null;
}

export function resourceOf(record: Report | Upload): Resource {
  const { name, dataSourceId } = record.definition;
  const common = { id: record.id, name, deleted: record.deleted };
  return 'kind' in record
    ? { ...common, type: record.kind, dataSourceId, adminsEdit: adminsEdit(record) }
    : { ...common, type: 'master_upload', restricted: record.definition.restricted };
}

/** As events name it. */
export function targetOf({ type, id, name }: Resource): {
  resourceType: ResourceType;
  resourceId: string;
  resourceName: string;
} {
  return { resourceType: type, resourceId: id, resourceName: name };
}

/** Something that a grant can be on. `resource` is set for a report or an upload. */
export interface LoadedTarget {
  name: string;
  deleted: boolean;
  resource: Resource | null;
  /** Of a report. */
  parameters?: Parameter[];
}

async function loadSource(core: Core, id: string): Promise<LoadedTarget | null> {
  if (id === DEFAULT_DATA_SOURCE)
    return { name: defaultSourceName(core.config), deleted: false, resource: null };
  const source = isId(id) ? await core.journal.load(dataSourceStream(id), dataSourceDecider) : null;
  return source && { name: source.definition.name, deleted: source.deleted, resource: null };
}

/** From the log. A deleted folder is not found, and anything else is marked `deleted`. */
export async function loadTarget(
  core: Core,
  access: AccessState,
  { resourceType: type, resourceId: id }: Target,
): Promise<LoadedTarget | null> {
  if (type === 'data_source') return loadSource(core, id);
  if (type === 'folder')
    return access.folders.has(id)
      ? { name: folderPath(access, id), deleted: false, resource: null }
      : null;
  const record = await (type === 'master_upload'
    ? loadUpload(core, id)
    : loadReport(core, type, id));
  if (!record) return null;
  const parameters = 'kind' in record ? record.definition.parameters : undefined;
  return {
    name: record.definition.name,
    deleted: record.deleted,
    resource: resourceOf(record),
    parameters,
  };
}

export function accessTo(
  { account, access, at }: Asker,
  resource: Guarded,
): Access<HeldGrant> | null {
  return accessOf(account, resource, lookupsIn(access), at);
}

export function abilitiesOn(asker: Asker, resource: Resource): Can {
  return abilities(accessTo(asker, resource), resource);
}

interface Scope {
  folderIds: Set<string>;
  items: { type: ResourceType; id: string }[];
}

/** All that a person's live grants cover. By the access rule, any of them lets its holder see it. */
function scopeOf({ account, access, at }: Asker): Scope {
  const folderIds = new Set<string>();
  const own: Scope['items'] = [];
  for (const grant of grantsHeldBy(access, account.id)) {
    const { resourceType: type, resourceId: id } = grant;
    if (isExpired(grant, at) || type === 'data_source' || folderIds.has(id)) continue;
    if (type !== 'folder') own.push({ type, id });
    else for (const below of folderAndBelow(access, id)) folderIds.add(below);
  }
  return { folderIds, items: [...own, ...[...folderIds].flatMap((id) => itemsIn(access, id))] };
}

/** One request can ask several times, and the scope can be thousands of items. */
const scopes = new WeakMap<Asker, Scope>();

export function grantedScope(asker: Asker): Scope {
  const scope = scopes.get(asker) ?? scopeOf(asker);
  scopes.set(asker, scope);
  return scope;
}

/** The ids of one type that grants let someone read, for a list's query. `null` for admins: all. */
export function grantedIds(asker: Asker, type: ResourceType): string[] | null {
  if (may(asker.account, 'seeEverything')) return null;
  const ofType = grantedScope(asker).items.filter((item) => item.type === type);
  return [...new Set(ofType.map(({ id }) => id))];
}
