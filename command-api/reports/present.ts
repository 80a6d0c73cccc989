import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { abilitiesOn, resourceOf } from '../../core/access/resources.ts';
import { withPresentAccess } from '../../core/auth/sessions.ts';
import { membersOf } from '../../core/deliveries/members.ts';
import { nextRunTime } from '../../core/deliveries/slots.ts';
import { favouritesOf } from '../../core/favourites/stream.ts';
import { caveatsOf, type DeliveryState } from '../../domain/delivery-state.ts';
import type { Favourites } from '../../domain/favourites.ts';
import { folderOf } from '../../domain/organisation.ts';
import { isAutoMail, type Report } from '../../domain/reports.ts';
import { deliveries } from '../../projections/deliveries/deliveries.ts';
import { type LastRun, reports } from '../../projections/reports.ts';
import type { Api } from '../api.ts';
import type { Asking } from '../http/route.ts';

export type AnyReport = InstantReport | AutoMailReport;
type Known = Report & Partial<LastRun>;

async function present(
  { api, caller }: Asking,
  report: Known,
  last: DeliveryState | undefined,
  favourites: Favourites,
): Promise<AnyReport> {
  const { id, definition, isActive, version, ownerId, createdBy, createdAt, updatedAt } = report;
  const { lastRun = null, lastStatus = null } = report;
  const can = abilitiesOn(caller, resourceOf(report));
  const locale = definition.locale ?? api.config.locale;
  const common = {
    id,
    ...definition,
    locale,
    folderId: folderOf(caller.access, id),
    isActive,
    version,
    ownerId,
    owner: caller.access.accounts.get(ownerId)?.username ?? report.ownerName,
    createdBy,
    createdAt,
    updatedAt,
    can,
    favourite: favourites.has(id),
  };
  if (!isAutoMail(report)) return common;
  const lastDelivery = last ? { id: last.id, ...caveatsOf(last) } : null;
  const nextRun = await nextRunTime(api, report);
  const mailGroups = report.definition.mailGroupIds.map((groupId) => ({
    id: groupId,
    name: caller.access.groups.get(groupId)?.name ?? null,
    memberCount: membersOf(caller.access, groupId).length,
  }));
  return {
    ...report.definition,
    ...common,
    mailGroups,
    lastRun,
    lastStatus,
    lastDelivery,
    nextRun,
  };
}

async function lastDeliveries(
  { models }: Api,
  known: Known[],
): Promise<Map<string, DeliveryState>> {
  const ids = known.flatMap(({ lastDeliveryId }) => lastDeliveryId ?? []);
  const found = ids.length > 0 ? await models.get(deliveries, ids) : [];
  return new Map(found.map((delivery) => [delivery.reportId, delivery]));
}

export async function presentReports(asking: Asking, known: Known[]): Promise<AnyReport[]> {
  const { api, caller } = asking;
  const [last, favourites] = await Promise.all([
    lastDeliveries(api, known),
    favouritesOf(api, caller),
  ]);
  return Promise.all(
    known.map((report) => present(asking, report, last.get(report.id), favourites)),
  );
}

/** A report from the log, with its last run, which only the read model knows. */
export async function presentLoaded(asking: Asking, report: Report): Promise<AnyReport> {
  const { models } = asking.api;
  const [record] =
    isAutoMail(report) && (await models.built()) ? await models.get(reports, [report.id]) : [];
  const { lastRun, lastStatus, lastDeliveryId } = record ?? {};
  const known = { ...report, lastRun, lastStatus, lastDeliveryId };
  const last = await lastDeliveries(asking.api, [known]);
  return present(asking, known, last.get(report.id), await favouritesOf(asking.api, asking.caller));
}

/** The command may have put it in a folder, which also decides what the caller may do with it. */
export async function presentSaved(asking: Asking, report: Report): Promise<AnyReport> {
  const caller = await withPresentAccess(asking.api, asking.caller);
  return presentLoaded({ ...asking, caller }, report);
}
