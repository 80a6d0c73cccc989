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

/** The next run of the active reports that are due soonest. */
export async function upcomingRuns(core: CoreWithModels, reportIds: Ids): Promise<Runs> {
  if (reportIds?.length === 0) return [];
  const at = isoNow(core.clock);
  const active = [
    ...matching({ kind: 'auto_mail', deleted: false, isActive: true }),
    ...among('id', reportIds),
  ];
  const schedules = (await core.models.group(reports, { where: active, by: ['scheduleKey'] }))
    .map(({ key }) => ({ scheduleKey: String(key[0]), slot: nextSlot(String(key[0]), at) }))
    .sort((a, b) => Date.parse(a.slot.at) - Date.parse(b.slot.at));
  let runs: Runs = [];
  for (const { scheduleKey, slot } of schedules) {
    // A report runs at its schedule's first slot or later, so no further schedule can come sooner.
    const last = runs[SHOWN - 1];
    if (last && last.at <= slot.at) break;
    const more = await runsOf(core, [...active, ...matching({ scheduleKey })], slot);
    runs = [...runs, ...more].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).slice(0, SHOWN);
  }
  return runs;
}
