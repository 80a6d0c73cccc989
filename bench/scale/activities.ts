import { createHash, randomUUID } from 'node:crypto';
import { SYSTEM } from '../../contracts/envelope.ts';
import type { StoredResult } from '../../contracts/executions.ts';
import type { DueSlot } from '../../contracts/schedule.ts';
import { listedRequest } from '../../core/deliveries/requests.ts';
import { slotDeliveryId } from '../../core/deliveries/slots.ts';
import { ACCESS_STREAM } from '../../domain/access.ts';
import { batchStream } from '../../domain/batches.ts';
import { deliveryStream } from '../../domain/deliveries.ts';
import { executionStream } from '../../domain/executions.ts';
import { type AutoMail, reportStream } from '../../domain/reports.ts';
import {
  type Company,
  grantAnother,
  holderOf,
  joinAnother,
  type MadeReport,
  type Person,
  resourceOf,
} from './company.ts';
import { ADMIN, changeMember, move } from './organisation.ts';

type Activity = (company: Company, person: Person) => void;

/** One in fifty goes wrong. */
const FAILS = [true, ...Array<boolean>(49).fill(false)];

function resultIn(folder: string): StoredResult {
  const fileId = `${folder}/${randomUUID()}`;
  const sha256 = createHash('sha256').update(fileId).digest('hex');
  return { fileId, sha256, bytes: 48_000, rowCount: 1200, warnings: [] };
}

const signIn: Activity = ({ log, tally }, person) => {
  const data = { userId: person.id, username: person.username };
  log.write(`activity-${person.id}`, person, { type: 'UserSignedIn', data });
  tally.signIns += 1;
};

const runAndDownload: Activity = ({ log, tally, pick }, person) => {
  const { report } = pick(person.grants.filter((held) => held.report.kind === 'instant_report'));
  const executionId = randomUUID();
  const stream = executionStream(executionId);
  const about = { executionId, reportId: report.id, reportName: report.definition.name };
  const run = { startDate: '2025-03-01', endDate: '2025-03-31', parameters: [] };
  const started = { ...about, ...run, reportVersion: report.version };
  log.write(stream, person, { type: 'ExecutionStarted', data: started });
  tally.executions += 1;
  if (pick(FAILS)) {
    const data = { ...about, cause: 'query', detailFileId: null } as const;
    return log.write(stream, person, { type: 'ExecutionFailed', data });
  }
  const result = resultIn('results/executions');
  log.write(stream, person, { type: 'ExecutionCompleted', data: { ...about, result } });
  tally.completed += 1;
  log.write(`activity-${person.id}`, person, {
    type: 'FileDownloaded',
    data: { ...resourceOf(report), source: 'execution', sourceId: executionId, format: 'xlsx' },
  });
};

export const uploadBatch: Activity = ({ log, tally, pick, uploads }, person) => {
  const about = { batchId: randomUUID(), ...pick(uploads) };
  const { fileId, sha256, bytes } = resultIn('uploads');
  const file = { fileName: 'prices.csv', fileId, sha256, bytes };
  const load = { uploadVersion: 1, tableName: 'prices', mode: 'insert' as const };
  const stored = { total: 300, successful: 300, inserted: 300 };
  const counts = { ...stored, failed: 0, updated: 0, deleted: 0, rounded: 0 };
  log.write(
    batchStream(about.batchId),
    person,
    { type: 'BatchStarted', data: { ...about, ...load, ...file, allOrNothing: false } },
    { type: 'BatchFinished', data: { ...about, status: 'completed', counts, resultsFileId: null } },
  );
  tally.batches += 1;
};

/** The person's oldest grant gives way to one on another report. */
const changeAccess: Activity = (company, person) => {
  for (const { grantId, report } of person.grants.splice(0, 1)) {
    const about = { grantId, ...holderOf(person), ...resourceOf(report) };
    const terms = {
      accessLevel: 'execute',
      runOnly: false,
      expiresAt: null,
      cause: 'revoked',
    } as const;
    const data = { ...about, ...terms, reason: 'Has moved to another team' };
    company.log.write(ACCESS_STREAM, ADMIN, { type: 'AccessRevoked', data });
    grantAnother(company, person, report.kind);
  }
};

const changeDepartment: Activity = (company, person) => {
  for (const group of person.departments.splice(0, 1)) {
    changeMember(company.log, 'GroupLeft', group, person);
    joinAnother(company, person);
  }
};

/** A report for everyone stays so, and any other goes to some department. */
const moveReport: Activity = ({ log, pick, everyone, departments }, person) => {
  const { report } = pick(person.grants);
  const to = pick(
    (everyone.folders.includes(report.folder) ? everyone : pick(departments)).folders,
  );
  move(log, resourceOf(report), report.folder, to);
  report.folder = to;
};

const editReport: Activity = ({ log, pick }, person) => {
  const { report } = pick(person.grants);
  const { id: reportId, kind } = report;
  const before = { query: report.definition.query };
  const version = ++report.version;
  const query = `${before.query.replace(/ LIMIT \d+$/, '')} LIMIT ${version * 1000}`;
  const definition = (report.definition = { ...report.definition, query });
  const data = { reportId, kind, version, definition, before, reason: 'Show more rows' };
  log.write(reportStream(kind, reportId), person, { type: 'ReportUpdated', data });
};

/** What people do, in a thousand shares. Scheduled deliveries come on top. */
export const ACTIVITIES: Activity[] = [
  ...Array<Activity>(494).fill(signIn),
  ...Array<Activity>(400).fill(runAndDownload),
  ...Array<Activity>(50).fill(uploadBatch),
  ...Array<Activity>(20).fill(changeAccess),
  ...Array<Activity>(4).fill(changeDepartment),
  ...Array<Activity>(2).fill(moveReport),
  ...Array<Activity>(30).fill(editReport),
];

export function deliver({ log, pick }: Company, report: MadeReport, slot: DueSlot): void {
  const deliveryId = slotDeliveryId(report.id, slot);
  const request = listedRequest(
    report as MadeReport & AutoMail,
    { deliveryId, trigger: 'schedule' },
    slot,
  );
  const about = { deliveryId, reportId: report.id, reportName: request.reportName };
  const result = resultIn('results/deliveries');
  const status = pick(FAILS) ? ('failed' as const) : ('sent' as const);
  const error = status === 'failed' ? '550 No such mailbox' : null;
  const recipients = request.recipients.map((address) => ({ address, status, error }));
  log.write(
    deliveryStream(deliveryId),
    SYSTEM,
    { type: 'DeliveryRequested', data: request },
    { type: 'DeliveryClaimed', data: { ...about, claimId: randomUUID() } },
    { type: 'DeliveryResultStored', data: { ...about, result, unmatchedRows: null } },
    { type: 'DeliveryAttempted', data: { ...about, recipients } },
    {
      type: 'DeliveryFinished',
      data: {
        ...about,
        trigger: 'schedule',
        status,
        error,
        detailFileId: null,
        notify: [],
        outbox: null,
      },
    },
  );
}
