import { abilities, type Access, accessOf, type Can, type Guarded } from '../contracts/access.ts';
import type { ResourceType } from '../contracts/grants.ts';
import type { ReportKind } from '../contracts/reports.ts';
import { grantFor, grantsOf } from './access/state.ts';
import type { Caller } from './accounts/sessions.ts';
import type { Core } from './core.ts';
import type { Cause } from './journal/cause.ts';
import { adminsEdit, type Report, reportDecider, reportStream } from './reports.ts';
import { type Upload, uploadDecider, uploadStream } from './uploads.ts';

/** A report or an upload configuration, as the access rule sees it. */
export interface Resource extends Guarded {
  id: string;
  name: string;
  deleted: boolean;
}

type Log = Pick<Core, 'journal'>;
type Asker = Pick<Caller, 'account' | 'access' | 'at'>;

/** Text from a request goes into a stream's name only if it could be an id of ours. */
export function isId(text: string): boolean {
  return /^[\w-]{1,100}$/.test(text);
}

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
  const common = { id: record.id, name: record.definition.name, deleted: record.deleted };
  return 'kind' in record
    ? { ...common, type: record.kind, adminsEdit: adminsEdit(record.definition) }
    : { ...common, type: 'master_upload', restricted: record.definition.restricted };
}

export async function loadResource(
  log: Log,
  type: ResourceType,
  id: string,
): Promise<Resource | null> {
  const record = await (type === 'master_upload' ? loadUpload(log, id) : loadReport(log, type, id));
  return record && resourceOf(record);
}

/** Revokes the grants on a resource that has been deleted. */
export async function forgetResource(
  { access }: Pick<Core, 'access'>,
  { type: resourceType, id: resourceId, name: resourceName }: Resource,
  cause: Cause,
): Promise<void> {
  await access.execute({ type: 'ForgetResource', resourceType, resourceId, resourceName }, cause);
}

export function accessTo(
  { account, access, at }: Asker,
  resource: Guarded & { id: string },
): Access | null {
  return accessOf(account, resource, grantFor(access, account.id, resource.type, resource.id), at);
}

export function abilitiesOn(asker: Asker, resource: Resource): Can {
  return abilities(accessTo(asker, resource), resource);
}

/** The ids of one type that grants let someone read, for a list's query. `null` for admins: all. */
export function grantedIds(asker: Asker, type: ResourceType): string[] | null {
  if (asker.account.role === 'admin') return null;

  return [...grantsOf(asker.access, asker.account.id).values()]
    .filter(
      (grant) =>
        grant.resourceType === type &&
        accessOf(asker.account, { type, restricted: true }, grant, asker.at),
    )
    .map((grant) => grant.resourceId);
}
