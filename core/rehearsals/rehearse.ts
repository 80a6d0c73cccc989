// A rehearsal is kept for an hour, so that each mail that is opened comes from the same rows.
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import { isId } from '../../contracts/fields.ts';
import { DEFAULT_PAGE_SIZE } from '../../contracts/limits.ts';
import type { Rehearsal, RehearsalRequest } from '../../contracts/rehearsals.ts';
import type { AutoMail } from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { draftRequest } from '../deliveries/commands.ts';
import { audienceDigest } from '../deliveries/requests.ts';
import { readJson, storeJson } from '../runs/results.ts';
import { confirmationOf } from '../splits/list.ts';
import { readersOf } from '../splits/shares.ts';
import { addressCounts } from './audience.ts';
import { type KeptRehearsal, listMails } from './mails.ts';
import { REHEARSAL_FILES, type Rehearser, runRehearsal } from './run.ts';

const KEPT_MS = 60 * 60_000;

function fileIdOf(id: string): string {
  return `${REHEARSAL_FILES}${id}.json`;
}

function addressesOf({ split }: KeptRehearsal, { burst, recipients }: DeliveryRequest): string[] {
  return burst || split.shares.length === 0 ? split.shares.flatMap(readersOf) : recipients;
}

export async function rehearse(
  core: Core,
  asker: Rehearser,
  report: AutoMail,
  body: RehearsalRequest,
): Promise<Rehearsal> {
  const request = await draftRequest(core, report, body);
  // Its files may be forgotten once they are an hour old.
  const expiresAt = new Date(core.clock.now() + KEPT_MS).toISOString();
  const rehearsed = await runRehearsal(core, asker, report, request, { showsMails: true });
  const { id, result, split } = rehearsed;
  const kept = { ...rehearsed, request, userId: asker.account.id, expiresAt };
  const first = [...split.shares.keys()].slice(0, DEFAULT_PAGE_SIZE);
  const mails = await listMails(core, kept, first);
  await storeJson(core, fileIdOf(id), kept);
  return {
    id,
    expiresAt,
    reportVersion: request.reportVersion,
    startDate: request.startDate,
    endDate: request.endDate,
    mails,
    total: split.shares.length,
    ...addressCounts(core, addressesOf(kept, request)),
    unmatchedRows: split.unmatchedRows,
    unmatched: split.unmatched.slice(0, DEFAULT_PAGE_SIZE),
    warnings: result.warnings,
    confirm: request.fromData ? confirmationOf(core.keys, split) : audienceDigest(core, request),
  };
}

/** `null` if there is none, or its hour is over. */
export async function loadRehearsal(core: Core, id: string): Promise<KeptRehearsal | null> {
  const kept = isId(id) ? await readJson<KeptRehearsal>(core, fileIdOf(id)) : null;
  return kept && Date.parse(kept.expiresAt) > core.clock.now() ? kept : null;
}

export async function forgetOldRehearsals({ files, clock }: Core): Promise<void> {
  for await (const { id, createdAt } of files.list(REHEARSAL_FILES))
    if (Date.parse(createdAt) < clock.now() - KEPT_MS) await files.delete(id);
}
