import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { openSqliteEventLog } from '../../adapters/event-log/sqlite.ts';
import { SYSTEM } from '../../contracts/envelope.ts';
import { INSTALLATION_STREAM, LOG_FORMAT } from '../../contracts/installation.ts';
import { deriveKeys } from '../../core/keys.ts';
import { SECRET_KEY, temporaryFolder } from '../../tests/harness/server.ts';
import { openStore } from '../../tests/stack/eventstore-stand-in/store.ts';
import { deliver, ACTIVITIES } from './activities.ts';
import { addReport, addUpload, type Company, hire, newCompany } from './company.ts';
import { logWriter } from './log-writer.ts';

export const YEAR_MS = 365 * 24 * 60 * 60 * 1000;
const EVENTS_PER_SEAL = 2000;
const SEALS_PER_COMMIT = 20;
/** A stand-in's positions need only rise. */
const POSITION_STEP = 1000;

export interface Size {
  events: number;
  users: number;
  reports: number;
}

/** A year's log in an embedded SQLite file, and what it must add up to. */
export interface History extends Size {
  file: string;
  tally: Company['tally'] & { grants: number };
}

/** Half of the people and reports are there early on, and the rest come through the year. */
function grow(company: Company, size: Size): boolean {
  const share = Math.min(1, 0.5 + (0.55 * company.log.count()) / size.events);
  const { instant_report: instant, auto_mail: mailed } = company.reports;
  if (instant.length + mailed.length < size.reports * share) addReport(company);
  else if (company.uploads.length < (size.reports / 50) * share) addUpload(company);
  else if (company.people.length < size.users * share) hire(company);
  else return false;
  return true;
}

function deliverDue(company: Company): void {
  const now = company.log.now();
  for (const round of company.rounds) {
    for (; round.next.at <= now; round.next = round.slots.next().value) {
      for (const report of round.reports) deliver(company, report, round.next);
    }
  }
}

export async function writeHistory(size: Size): Promise<History> {
  const file = join(temporaryFolder(), 'events.sqlite');
  const store = openSqliteEventLog(file);
  const start = Date.now() - YEAR_MS;
  const log = logWriter(store, deriveKeys(SECRET_KEY), (count) =>
    new Date(start + YEAR_MS * Math.min(1, count / size.events)).toISOString(),
  );
  const company = newCompany(log);
  const data = { installationId: randomUUID(), format: LOG_FORMAT };
  log.write(INSTALLATION_STREAM, SYSTEM, { type: 'InstallationCreated', data });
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
  await log.stored();
  await store.close();
  const grants = company.people.reduce((sum, person) => sum + person.grants.length, 0);
  return { ...size, events: log.count(), file, tally: { ...company.tally, grants } };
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
