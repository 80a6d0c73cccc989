import type { Dashboard } from '../../contracts/dashboard.ts';
import { type Schedule, type Slot, slotsAfter } from '../../contracts/schedule.ts';
import { now } from '../../core/journal/cause.ts';
import { among, matching } from '../../projections/engine/conditions.ts';
import type { ReadModels } from '../../projections/engine/read-models.ts';
import { reports } from '../../projections/reports.ts';
import type { Ids } from './scope.ts';

const SHOWN = 5;
const MOST_REMEMBERED = 20_000;

/** Time-zone arithmetic is slow, and a schedule's next slot holds until it has passed. */
const remembered = new Map<string, Slot>();

function nextSlot(scheduleKey: string, at: string): Slot {
  const known = remembered.get(scheduleKey);
  if (known && known.at > at) return known;
  const slot = slotsAfter(JSON.parse(scheduleKey) as Schedule, at).next().value;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(scheduleKey, slot);
  return slot;
}

/** The next run of the active reports that are due soonest. */
export async function upcomingRuns(
  models: ReadModels,
  reportIds: Ids,
): Promise<Dashboard['upcomingRuns']> {
  if (reportIds?.length === 0) return [];
  const at = now();
  const active = [
    ...matching({ kind: 'auto_mail', deleted: false, isActive: true }),
    ...among('id', reportIds),
  ];
  const schedules = (await models.group(reports, { where: active, by: ['scheduleKey'] }))
    .map(({ key }) => ({ scheduleKey: String(key[0]), slot: nextSlot(String(key[0]), at) }))
    .sort((a, b) => Date.parse(a.slot.at) - Date.parse(b.slot.at));
  const runs: Dashboard['upcomingRuns'] = [];
  for (const { scheduleKey, slot } of schedules) {
    const limit = SHOWN - runs.length;
    if (limit === 0) break;
    const due = await models.find(reports, {
      where: [...active, ...matching({ scheduleKey })],
      limit,
    });
    runs.push(
      ...due.map(({ id, definition }) => ({ ...slot, reportId: id, reportName: definition.name })),
    );
  }
  return runs;
}
