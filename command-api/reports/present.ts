import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { isFromData } from '../../contracts/splits.ts';
import { abilitiesOn, resourceOf } from '../../core/access/resources.ts';
import { withPresentAccess } from '../../core/auth/sessions.ts';
import { membersOf } from '../../core/deliveries/members.ts';
import { nextRunTime } from '../../core/deliveries/slots.ts';
import { favouritesOf } from '../../core/favourites/stream.ts';
import { caveatsOf, type DeliveryState } from '../../domain/delivery-state.ts';
import type { Favourites } from '../../domain/favourites.ts';
import { folderOf } from '../../domain/organisation.ts';
import { isAutoMail, type Report } from '../../domain/reports.ts';
import { deliveries, NO_TEST, UNFINISHED } from '../../projections/deliveries/deliveries.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { type LastRun, reports } from '../../projections/reports.ts';
import type { Api } from '../api.ts';
import type { Asking } from '../http/route.ts';

export type AnyReport = InstantReport | AutoMailReport;
type Known = Report & Partial<LastRun>;

/** By the report's id. */
type Deliveries = Record<'last' | 'open', Map<string, DeliveryState>>;

async function present(
  { api, caller }: Asking,
  report: Known,
  { last, open }: Deliveries,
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
  const [latest, held] = [last.get(id), open.get(id)];
  const lastDelivery = latest ? { id: latest.id, ...caveatsOf(latest) } : null;
  const openDelivery = held
    ? {
        id: held.id,
        status: held.status,
        startDate: held.startDate,
        endDate: held.endDate,
        waitDeadline: held.waitDeadline,
      }
    : null;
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
    openDelivery,
    lastRun,
    lastStatus,
    lastDelivery,
    nextRun,
  };
}

async function deliveriesOf({ models }: Api, known: Known[]): Promise<Deliveries> {
  const ids = known.flatMap(({ lastDeliveryId }) => lastDeliveryId ?? []);
  const reportId = known.flatMap((report) =>
    isAutoMail(report) && (report.definition.waitUntil || isFromData(report.definition))
      ? report.id
      : [],
  );
  const newestFirst = { field: 'requestedAt', direction: 'desc' } as const;
  const last = ids.length > 0 ? await models.get(deliveries, ids) : [];
  const open =
    reportId.length > 0 && (await models.built())
      ? await models.find(deliveries, {
          where: [...matching({ status: UNFINISHED, reportId }), NO_TEST],
          sort: newestFirst,
        })
      : [];
  const byReport = (found: DeliveryState[]): Map<string, DeliveryState> =>
    new Map(found.map((delivery) => [delivery.reportId, delivery]));
  return { last: byReport(last), open: byReport(open) };
}

export async function presentReports(asking: Asking, known: Known[]): Promise<AnyReport[]> {
  const { api, caller } = asking;
  const [sent, favourites] = await Promise.all([
    deliveriesOf(api, known),
    favouritesOf(api, caller),
  ]);
  return Promise.all(known.map((report) => present(asking, report, sent, favourites)));
}

/** A report from the log, with its last run, which only the read model knows. */
export async function presentLoaded(asking: Asking, report: Report): Promise<AnyReport> {
  const { models } = asking.api;
  const [record] =
    isAutoMail(report) && (await models.built()) ? await models.get(reports, [report.id]) : [];
  const { lastRun, lastStatus, lastDeliveryId } = record ?? {};
  const known = { ...report, lastRun, lastStatus, lastDeliveryId };
  const sent = await deliveriesOf(asking.api, [known]);
  return present(asking, known, sent, await favouritesOf(asking.api, asking.caller));
}

/** The command may have put it in a folder, which also decides what the caller may do with it. */
export async function presentSaved(asking: Asking, report: Report): Promise<AnyReport> {
  const caller = await withPresentAccess(asking.api, asking.caller);
  return presentLoaded({ ...asking, caller }, report);
}
