import { batchOptions } from '../../contracts/batches.ts';
import type { Actor } from '../../contracts/envelope.ts';
import type { AccessLevel } from '../../contracts/grants.ts';
import type { ReportKind } from '../../contracts/reports.ts';
import { SCHEDULE_DEFAULTS } from '../../contracts/schedule.ts';
import { periodEndedBy } from '../../contracts/slots.ts';
import type { UploadDefinition } from '../../contracts/uploads.ts';
import { type Asker, loadReport } from '../../core/access/resources.ts';
import { recordActivity } from '../../core/activity.ts';
import { loadBatch } from '../../core/batches/load-batch.ts';
import { changeBranding } from '../../core/branding/commands.ts';
import type { Core } from '../../core/core.ts';
import { carryOut } from '../../core/executions/commands.ts';
import { type Cause, causedBy } from '../../core/journal/cause.ts';
import { createReport, deleteReport, editReport } from '../../core/reports/commands.ts';
import { accountBy, existingAccount, grantFor } from '../../domain/access.ts';
import { type Account, actorOf } from '../../domain/accounts.ts';
import { executionDecider, executionStream } from '../../domain/executions.ts';
import { type GrantCommand, grantDecider } from '../../domain/grants.ts';
import type { Report } from '../../domain/reports.ts';
import { type Upload, uploadDecider, uploadStream } from '../../domain/uploads.ts';
import { type CreateUser, type UserCommand, userDecider } from '../../domain/users.ts';

/** What someone can do at a moment of the demo's past. All of it goes through the real deciders. */
export interface Moment {
  changeUser(command: UserCommand): Promise<void>;
  createUser(user: Pick<CreateUser, 'profile' | 'credentialId' | 'via'>): Promise<Actor>;
  grant(
    to: Actor,
    report: Report,
    level: AccessLevel,
    reason: string,
    expiresAt?: string,
  ): Promise<void>;
  revoke(from: Actor, report: Report, reason: string): Promise<void>;
  nameCompany(companyName: string): Promise<void>;
  createReport(kind: ReportKind, fields: object): Promise<Report>;
  editReport(report: Report, fields: Record<string, unknown>, reason: string): Promise<void>;
  deleteReport(report: Report, reason: string): Promise<void>;
  createUpload(definition: UploadDefinition): Promise<Upload>;
  upload(upload: Upload, name: string, lines: string[]): Promise<void>;
  /** Signs in, runs an instant report over the month before, and downloads the result. */
  runAndDownload(report: Report): Promise<void>;
}

function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined)
    throw new Error("The demo's history refers to something that it has not made");
  return value;
}

export function moment(core: Core, actor: Actor, at: string): Moment {
  const { journal, config } = core;
  const later = (ms: number): string => new Date(Date.parse(at) + ms).toISOString();
  const cause = (afterMs = 0): Cause => causedBy(actor, later(afterMs));
  const changeUser = async (command: UserCommand): Promise<void> =>
    void (await core.access.execute(userDecider, command, cause()));
  const changeGrant = async (command: GrantCommand): Promise<void> =>
    void (await core.access.execute(grantDecider, command, cause()));
  const account = async (): Promise<Account> =>
    existingAccount(await core.access.current(), actor.id);
  const asker = async (): Promise<Asker> => ({
    account: await account(),
    access: await core.access.current(),
    at,
  });
  const about = ({ kind, id, definition }: Report) => ({
    resourceType: kind,
    resourceId: id,
    resourceName: definition.name,
  });

  return {
    changeUser,
    async createUser(user) {
      await changeUser({ type: 'CreateUser', ...user, isActive: true });
      return actorOf(
        present(accountBy(await core.access.current(), 'usernames', user.profile.username)),
      );
    },
    grant: (to, report, accessLevel, reason, expiresAt) =>
      changeGrant({
        type: 'GrantAccess',
        holders: [{ type: 'user', id: to.id, grantId: cause().commandId, field: 'userId' }],
        ...about(report),
        accessLevel,
        runOnly: false,
        reason,
        at,
        expiresAt: expiresAt ?? null,
      }),
    async revoke(from, { kind, id }, reason) {
      await changeGrant({
        type: 'RevokeAccess',
        grantId: present(grantFor(await core.access.current(), from.id, kind, id)).id,
        reason,
      });
    },
    nameCompany: (companyName) => changeBranding(core, { companyName }, cause(), account),
    createReport: async (kind, fields) => createReport(core, await asker(), kind, fields, cause()),
    editReport: async (report, fields, reason) =>
      void (await editReport(core, await asker(), report, { fields, reason }, cause())),
    deleteReport: async (report, reason) =>
      deleteReport(core, report, { reason, by: await account() }, cause()),
    async createUpload(definition) {
      const id = cause().commandId;
      const command = { type: 'Create', id, definition, createdTable: false } as const;
      return present(
        (await journal.execute(uploadStream(id), uploadDecider, command, cause())).state,
      );
    },
    async upload(upload, name, lines) {
      const file = { name, bytes: Buffer.from(lines.join('\r\n')) };
      await loadBatch(core, { upload, file, options: batchOptions.parse({}), cause: cause() });
    },
    async runAndDownload(report) {
      await recordActivity(
        core,
        { type: 'UserSignedIn', data: { userId: actor.id, username: actor.username } },
        cause(),
      );
      const { definition, version: reportVersion } = present(
        await loadReport(core, report.kind, report.id),
      );
      const period = periodEndedBy(
        { ...SCHEDULE_DEFAULTS, schedule: 'Monthly', timeZone: config.timeZone },
        at,
      );
      const id = cause().commandId;
      const run = {
        executionId: id,
        reportId: report.id,
        reportName: definition.name,
        reportVersion,
        ...period,
        parameters: [],
      };
      const { state } = await journal.execute(
        executionStream(id),
        executionDecider,
        { type: 'Start', run },
        cause(40_000),
      );
      await carryOut(core, present(state), definition, later(40_050));
      const data = { ...about(report), source: 'execution', sourceId: id, format: 'xlsx' } as const;
      await recordActivity(core, { type: 'FileDownloaded', data }, cause(55_000));
    },
  };
}
