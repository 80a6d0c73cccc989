import type { ActivityEvent } from '../../contracts/activity.ts';
import { recordActivity } from '../activity.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';

const VIEWING_MS = 10 * 60_000;

/** Scrolling asks for many pages, so one event stands for a person's pages of ten minutes. */
export async function recordViewing(
  core: Pick<Core, 'journal' | 'clock' | 'recentViewings'>,
  fileId: string,
  event: ActivityEvent & { type: 'FileDownloaded' },
  cause: Cause,
): Promise<void> {
  const key = `${cause.actor.id}/${event.data.sourceId}/${fileId}`;
  const at = core.clock.now();
  const last = core.recentViewings.get(key);
  // A page that comes while the event is being written waits for it too.
  if (last && at >= last.at && at < last.at + VIEWING_MS) return last.recorded;
  const recorded = recordActivity(core, event, cause);
  core.recentViewings.set(key, { at, recorded });
  recorded.catch(() => core.recentViewings.delete(key));
  return recorded;
}
