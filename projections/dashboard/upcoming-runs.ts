import type { Condition } from '../../adapters/read-store/port.ts';
import type { Dashboard } from '../../contracts/dashboard.ts';
import { type Schedule, type Slot, slotsAfter } from '../../contracts/schedule.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { nextRunOf } from '../../core/deliveries/slots.ts';
import { isAutoMail, type Report } from '../../domain/reports.ts';
import { among, matching } from '../engine/conditions.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import type { Ids } from './cards.ts';

type Runs = Dashboard['upcomingRuns'];

const SHOWN = 5;
const MOST_REMEMBERED = 20_000;

/** Time-zone arithmetic is slow, and a schedule's next slot holds until it has passed. */
const remembered = new Map<string, { from: string; slot: Slot }>();

function nextSlot(scheduleKey: string, at: string): Slot {
  const known = remembered.get(scheduleKey);
  if (known && known.from <= at && known.slot.at > at) return known.slot;
  const slot = slotsAfter(JSON.parse(scheduleKey) as Schedule, at).next().value;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(scheduleKey, { from: at, slot });
  return slot;
}

/** The runs of reports that share a schedule, until enough of them are at its first slot. */
async function runsOf(core: CoreWithModels, where: Condition[], first: Slot): Promise<Runs> {
  const runs: Runs = [];
  for (let offset = 0; runs.filter(({ at }) => at === first.at).length < SHOWN; offset += SHOWN) {
    const due: Report[] = await core.models.find(reports, { where, offset, limit: SHOWN });
    for (const report of due.filter(isAutoMail)) {
      const slot = await nextRunOf(core, report, first);
      runs.push({ ...slot, reportId: report.id, reportName: report.definition.name });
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

/** The next run of the active reports that are due soonest. */
export async function upcomingRuns(core: CoreWithModels, reportIds: Ids): Promise<Runs> {
  if (reportIds?.length === 0) return [];
  const at = isoNow(core.clock);
  const schedules = [...(await schedulesOf(core, reportIds))]
    .map(([scheduleKey, where]) => ({ where, slot: nextSlot(scheduleKey, at) }))
    .sort((a, b) => Date.parse(a.slot.at) - Date.parse(b.slot.at));
  let runs: Runs = [];
  for (const { where, slot } of schedules) {
    // A report runs at its schedule's first slot or later, so no further schedule can come sooner.
    const last = runs[SHOWN - 1];
    if (last && last.at <= slot.at) break;
    const more = await runsOf(core, where, slot);
    runs = [...runs, ...more].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(0, SHOWN);
  }
  return runs;
}
