import {
  abilities,
  type Access,
  accessOf,
  type Can,
  type Guarded,
  may,
} from '../../contracts/access.ts';
import { isId } from '../../contracts/fields.ts';
import type { ResourceType } from '../../contracts/grants.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { grantFor, grantsOf } from '../../domain/access.ts';
import { adminsEdit, type Report, reportDecider, reportStream } from '../../domain/reports.ts';
import { type Upload, uploadDecider, uploadStream } from '../../domain/uploads.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Core } from '../core.ts';

/** A report or an upload configuration, as the access rule sees it. */
export interface Resource extends Guarded {
  id: string;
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
  const common = { id: record.id, name: record.definition.name, deleted: record.deleted };
  return 'kind' in record
    ? { ...common, type: record.kind, adminsEdit: adminsEdit(record) }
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
  if (may(asker.account, 'seeEverything')) return null;

  return [...grantsOf(asker.access, asker.account.id).values()]
    .filter(
      (grant) =>
        grant.resourceType === type &&
        accessOf(asker.account, { type, restricted: true }, grant, asker.at),
    )
    .map((grant) => grant.resourceId);
}
