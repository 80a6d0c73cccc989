import type { Condition } from '../../adapters/read-store/port.ts';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { type DueSlot, type Schedule, withoutCycle } from '../../contracts/schedule.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { firstSlot, nextRunOf } from '../../core/deliveries/slots.ts';
import { type CalendarVersion, presentCalendar } from '../../core/deliveries/working-days.ts';
import { isAutoMail, type Report } from '../../domain/reports.ts';
import { among, matching } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import type { Ids } from './cards.ts';

type Runs = Dashboard['upcomingRuns'];

const SHOWN = 5;

/** Active reports that share a schedule. */
interface Shared {
  where: Condition[];
  calendar: CalendarVersion;
  /** `null` if the calendar leaves them no day. */
  first: DueSlot | null;
}

/** The runs of reports that share a schedule, until enough of them are at its first slot. */
async function runsOf(core: CoreWithModels, { where, calendar, first }: Shared): Promise<Runs> {
  const runs: Runs = [];
  for (let offset = 0; runs.filter(({ at }) => at === first?.at).length < SHOWN; offset += SHOWN) {
    const due: Report[] = await core.models.find(reports, { where, offset, limit: SHOWN });
    for (const report of due.filter(isAutoMail)) {
      const slot = await nextRunOf(core, report, first, calendar);
      if (!slot) continue;
      runs.push({ ...withoutCycle(slot), reportId: report.id, reportName: report.definition.name });
    }
    if (due.length < SHOWN) break;
  }
  return runs;
}

/** The schedules of these active reports, each with the way to find its reports. */
async function schedulesOf(
  { models }: CoreWithModels,
  reportIds: Ids,
): Promise<Map<string, Condition[]>> {
  const active = matching({ kind: 'auto_mail', deleted: false, isActive: true });
  const by = reportIds ? ['scheduleKey', 'id'] : ['scheduleKey'];
  const idsOf = new Map<string, string[]>();
  for (const { key } of await models.group(reports, {
    where: [...active, ...among('id', reportIds)],
    by,
  })) {
    const [scheduleKey = '', ...id] = key.map(String);
    if (!idsOf.has(scheduleKey)) idsOf.set(scheduleKey, []);
    idsOf.get(scheduleKey)?.push(...id);
  }
  return new Map(
    [...idsOf].map(([scheduleKey, ids]) => [
      scheduleKey,
      [...active, ...matching({ scheduleKey }), ...among('id', reportIds && ids)],
    ]),
  );
}

/** The schedules of these active reports, each with its first slot from now. */
export async function sharedSchedules(core: CoreWithModels, reportIds: Ids): Promise<Shared[]> {
  const at = isoNow(core.clock);
  const found = [...(await schedulesOf(core, reportIds))];
  return Promise.all(
    found.map(async ([scheduleKey, where]) => {
      const schedule = JSON.parse(scheduleKey) as Schedule;
      const calendar = await presentCalendar(core, schedule);
      return { where, calendar, first: firstSlot(schedule, calendar.works, at, scheduleKey) };
    }),
  );
}

/** The next run of the active reports that are due soonest. */
export async function upcomingRuns(core: CoreWithModels, reportIds: Ids): Promise<Runs> {
  if (reportIds?.length === 0) return [];
  const schedules = (await sharedSchedules(core, reportIds))
    .flatMap((shared) => (shared.first ? [{ shared, at: Date.parse(shared.first.at) }] : []))
    .sort((a, b) => a.at - b.at);
  let runs: Runs = [];
  for (const { shared, at } of schedules) {
    // A report runs at its schedule's first slot or later, so no further schedule can come sooner.
    const last = runs[SHOWN - 1];
    if (last && Date.parse(last.at) <= at) break;
    const more = await runsOf(core, shared);
    runs = [...runs, ...more].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(0, SHOWN);
  }
  return runs;
}
