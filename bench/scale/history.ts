import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { openSqliteEventLog } from '../../adapters/event-log/sqlite.ts';
import { SYSTEM } from '../../contracts/envelope.ts';
import { INSTALLATION_STREAM, LOG_FORMAT } from '../../contracts/installation.ts';
import type { DueSlot } from '../../contracts/schedule.ts';
import { deriveKeys } from '../../core/keys.ts';
import { SECRET_KEY, temporaryFolder } from '../../tests/harness/server.ts';
import { openStore } from '../../tests/stack/eventstore-stand-in/store.ts';
import { ACTIVITIES, deliver, uploadBatch } from './activities.ts';
import { addReport, addUpload, type Company, hire, newCompany } from './company.ts';
import { logWriter } from './log-writer.ts';
import { addDepartment } from './organisation.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const EVENTS_PER_SEAL = 2000;
const SEALS_PER_COMMIT = 20;
/** A stand-in's positions need only rise. */
const POSITION_STEP = 1000;

export interface Size {
  days: number;
  events: number;
  users: number;
  groups: number;
  reports: number;
}

/** A log in an embedded SQLite file, and what it must add up to. */
export interface History extends Size {
  file: string;
  tally: Company['tally'] & { grants: number };
  /** The instant by which this share of its days had gone by. */
  instantAt(share: number): string;
  /** The folder that everyone is granted, one below it, and a report that was in there from the start. */
  forEveryone: { folderId: string; subfolderId: string; reportId: string };
}

/** Half of the groups, reports and people are there early on, and the rest come over time. */
function grow(company: Company, size: Size): boolean {
  const share = Math.min(1, 0.5 + (0.55 * company.log.count()) / size.events);
  const { instant_report: instant, auto_mail: mailed } = company.reports;
  const { log, departments } = company;
  if (departments.length + 1 < size.groups * share)
    departments.push(addDepartment(log, departments.length + 1));
  else if (instant.length + mailed.length < size.reports * share) addReport(company);
  else if (company.uploads.length < (size.reports / 50) * share) addUpload(company);
  else if (company.people.length < size.users * share) hire(company);
  else return false;
  return true;
}

function deliverDue(company: Company): void {
  const now = company.log.now();
  for (const round of company.rounds) {
    for (; round.next.at <= now; round.next = round.slots.next().value as DueSlot) {
      for (const report of round.reports) deliver(company, report, round.next);
    }
  }
}

export async function writeHistory(size: Size): Promise<History> {
  const file = join(temporaryFolder(), 'events.sqlite');
  const store = openSqliteEventLog(file);
  const start = Date.now() - size.days * DAY_MS;
  const instantAt = (share: number): string =>
    new Date(start + size.days * DAY_MS * Math.min(1, share)).toISOString();
  const log = logWriter(store, deriveKeys(SECRET_KEY), (count) => instantAt(count / size.events));
  const data = { installationId: randomUUID(), format: LOG_FORMAT };
  log.write(INSTALLATION_STREAM, SYSTEM, { type: 'InstallationCreated', data });
  const company = newCompany(log);
  hire(company);

  for (let seals = 1; log.count() < size.events; seals++) {
    const sealAt = Math.min(size.events, log.count() + EVENTS_PER_SEAL);
    while (log.count() < sealAt) {
      deliverDue(company);
      if (grow(company, size)) continue;
      const person = company.pick(company.people);
      if (person.grants.length > 0) company.pick(ACTIVITIES)(company, person);
    }
    deliverDue(company);
    log.seal();
    if (seals % SEALS_PER_COMMIT === 0) await log.stored();
  }
  // The lists are also read as this person, and none may be empty, however short the log.
  for (const person of company.people.slice(1, 2)) uploadBatch(company, person);
  log.seal();
  await log.stored();
  await store.close();
  const { people, everyone, departments, reports } = company;
  const counts = [
    ...people.map((each) => each.grants.length),
    ...[everyone, ...departments].map((each) => each.grants),
  ];
  const tally = { ...company.tally, grants: counts.reduce((sum, count) => sum + count) };
  const [folderId = '', subfolderId = ''] = everyone.folders.map(({ id }) => id);
  const forEveryone = { folderId, subfolderId, reportId: reports.instant_report[0]?.id ?? '' };
  return { ...size, events: log.count(), file, tally, instantAt, forEveryone };
}

/** Copies the events' bytes straight into the table of an EventStoreDB stand-in. */
export function copyToStandIn({ file }: History, eventFile: string): void {
  const { db, lastPosition } = openStore(eventFile);
  db.prepare('ATTACH ? AS source').run(file);
  db.exec(`INSERT INTO events
    SELECT ${lastPosition()} + position * ${POSITION_STEP}, stream, revision, id, type,
      'application/json', CAST(data AS BLOB), CAST(metadata AS BLOB), ${Date.now()}
    FROM source.events ORDER BY position`);
  db.close();
}
