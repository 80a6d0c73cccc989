import { randomUUID } from 'node:crypto';
import type { Actor } from '../../contracts/envelope.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { type Schedule, SCHEDULE_DEFAULTS, type DueSlot } from '../../contracts/schedule.ts';
import { slotsAfter } from '../../contracts/slots.ts';
import { userIdOf } from '../../contracts/users.ts';
import { ACCESS_STREAM } from '../../domain/access.ts';
import { parseReport, type Report, reportStream } from '../../domain/reports.ts';
import { uploadStream } from '../../domain/uploads.ts';
import type { LogWriter } from './log-writer.ts';
import {
  addEveryone,
  ADMIN,
  changeMember,
  type MadeFolder,
  type MadeGroup,
  move,
} from './organisation.ts';

export interface MadeReport extends Pick<Report, 'id' | 'kind' | 'definition' | 'version'> {
  folder: MadeFolder;
}

export interface Person extends Actor {
  grants: { grantId: string; report: MadeReport }[];
  departments: MadeGroup[];
}

/** The reports that share a schedule. */
export interface Round {
  schedule: Schedule;
  slots: Generator<DueSlot, undefined>;
  next: DueSlot;
  reports: MadeReport[];
}

/** A made-up company, and the tallies that the API's lists must agree with. */
export interface Company {
  log: LogWriter;
  /** Repeatable: every run makes the same choices. */
  pick<T>(choices: readonly T[]): T;
  people: Person[];
  everyone: MadeGroup;
  departments: MadeGroup[];
  reports: Record<ReportKind, MadeReport[]>;
  uploads: { uploadId: string; uploadName: string }[];
  rounds: Round[];
  tally: { signIns: number; executions: number; completed: number; batches: number };
}

const QUERY = `SELECT region, product, count(*) AS orders, sum(amount) AS revenue FROM sales
WHERE sold_on BETWEEN :start_date AND :end_date GROUP BY region, product ORDER BY revenue DESC`;
const GRANTS_ON_HIRE: ReportKind[] = [...Array(5).fill('instant_report'), 'auto_mail'];
const DEPARTMENTS_EACH = 2;

function roundsFrom(start: string): Round[] {
  return Array.from({ length: 56 }, (_, index) => {
    const schedule: Schedule = {
      ...SCHEDULE_DEFAULTS,
      ...(index % 2 === 0
        ? { schedule: 'Weekly', dayOfWeek: 1 + (index % 7) }
        : { schedule: 'Monthly', dayOfMonth: (index + 1) / 2 }),
      scheduleTime: `0${6 + (index % 4)}:00`,
      timeZone: 'UTC',
    };
    const slots = slotsAfter(schedule, start);
    return { schedule, slots, next: slots.next().value as DueSlot, reports: [] };
  });
}

export function newCompany(log: LogWriter): Company {
  let seed = 1;
  return {
    log,
    pick<T>(choices: readonly T[]) {
      seed = (seed * 48_271) % 2_147_483_647;
      return choices[seed % choices.length] as T;
    },
    people: [],
    everyone: addEveryone(log),
    departments: [],
    reports: { instant_report: [], auto_mail: [] },
    uploads: [],
    rounds: roundsFrom(log.now()),
    tally: { signIns: 0, executions: 0, completed: 0, batches: 0 },
  };
}

export function resourceOf({ kind, id, definition }: MadeReport) {
  return { resourceType: kind, resourceId: id, resourceName: definition.name };
}

/** As a grant's events name its holder. */
export function holderOf({ id, username }: Person) {
  return { userId: id, username, groupId: null, groupName: null };
}

export function joinAnother({ log, pick, departments }: Company, person: Person): void {
  let group = pick(departments);
  while (person.departments.includes(group)) group = pick(departments);
  person.departments.push(group);
  changeMember(log, 'GroupJoined', group, person);
}

export function grantAnother(company: Company, person: Person, kind: ReportKind): void {
  let report = company.pick(company.reports[kind]);
  while (person.grants.some((held) => held.report === report)) {
    report = company.pick(company.reports[kind]);
  }
  const grantId = randomUUID();
  person.grants.push({ grantId, report });
  const about = { grantId, ...holderOf(person), ...resourceOf(report) };
  const terms = {
    accessLevel: 'execute',
    runOnly: false,
    expiresAt: null,
    replaces: null,
  } as const;
  const data = { ...about, ...terms, reason: 'Needs it for the monthly review' };
  company.log.write(ACCESS_STREAM, ADMIN, { type: 'AccessGranted', data });
}

/** The first person is the admin. Nobody has a password until the benchmark sets one. */
export function hire(company: Company): void {
  const number = company.people.length + 1;
  const isAdmin = number === 1;
  const username = isAdmin ? ADMIN.username : `person${number}`;
  const person: Person = { id: userIdOf(number), username, grants: [], departments: [] };
  company.people.push(person);
  company.log.write(ACCESS_STREAM, ADMIN, {
    type: 'UserCreated',
    data: {
      userId: person.id,
      username,
      email: `${username}@example.com`,
      firstName: 'Person',
      lastName: `Number ${number}`,
      role: isAdmin ? 'admin' : 'user',
      isAuditor: false,
      attributes: {},
      isActive: true,
      credentialId: null,
      via: 'admin',
    },
  });
  if (isAdmin) return;
  for (const kind of GRANTS_ON_HIRE) grantAnother(company, person, kind);
  changeMember(company.log, 'GroupJoined', company.everyone, person);
  while (person.departments.length < DEPARTMENTS_EACH) joinAnother(company, person);
}

/** Every fifth report is mailed, weekly or monthly, and every ninth is for everyone. */
export function addReport(company: Company): void {
  const { reports, rounds, log } = company;
  const number = reports.instant_report.length + reports.auto_mail.length + 1;
  const round = number % 5 === 0 ? company.pick(rounds) : undefined;
  const kind = round ? 'auto_mail' : 'instant_report';
  const mail = round && {
    ...round.schedule,
    mailFrom: 'reports@example.com',
    mailTo: [`person${number}@example.com`, `team${number}@example.com`],
    mailSubject: '{{report_name}}',
    mailBody: 'The figures from {{start_date}} to {{end_date}} are attached.',
  };
  const parsed = parseReport(kind, { name: `Sales ${number}`, query: QUERY, ...mail }, 'UTC');
  const group = number % 9 === 1 ? company.everyone : company.pick(company.departments);
  // The first folder below everyone's gets enough to fill a page, even in the smaller company.
  const folder = company.pick(number % 18 === 1 ? group.folders.slice(1, 2) : group.folders);
  const report: MadeReport = {
    id: randomUUID(),
    kind,
    definition: parsed.definition,
    version: 1,
    folder,
  };
  reports[kind].push(report);
  round?.reports.push(report);
  const data = { reportId: report.id, kind, ...parsed } as const;
  log.write(reportStream(kind, report.id), ADMIN, { type: 'ReportCreated', data });
  move(log, resourceOf(report), null, folder);
}

export function addUpload({ uploads, log }: Company): void {
  const [uploadId, name] = [randomUUID(), `Prices ${uploads.length + 1}`];
  uploads.push({ uploadId, uploadName: name });
  const definition = {
    name,
    tableName: 'prices',
    columns: ['sku', 'price'].map((column) => ({ title: column, column })),
    validationRules: [],
    dataSourceId: 'default',
    restricted: false,
    mode: 'insert' as const,
    keyColumns: [],
    roundDecimals: false,
    dateOrder: null,
    decimalMark: null,
    encoding: null,
    shortRows: null,
    strict: false,
    isActive: true,
  };
  const data = { uploadId, definition, createdTable: false };
  log.write(uploadStream(uploadId), ADMIN, { type: 'UploadCreated', data });
}
