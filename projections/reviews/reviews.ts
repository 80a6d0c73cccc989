import type { Recorded } from '../../contracts/envelope.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import { type ListedItem, reviewEvents } from '../../contracts/reviews.ts';
import {
  type OwnEvent,
  type ReviewHead,
  reviewHeadFold,
  reviewStream,
} from '../../domain/review-state.ts';
import { sourceNames } from '../data-sources.ts';
import { evolving, isOneOf, type Projection } from '../engine/projection.ts';
import { folded } from '../../contracts/search.ts';
import type { CoreWithModels } from '../engine/read-models.ts';
import { reports } from '../reports.ts';
import { uploads } from '../uploads.ts';

/** The fields beside `ReviewHead`'s are there to be filtered and sorted by. */
export interface ReviewRecord extends ReviewHead {
  reviewerId: string;
  openedAt: string;
  awaitsSeal: boolean;
  nameKey: string;
  search: string;
}

function recordOf(head: ReviewHead): ReviewRecord {
  const { name, reviewer, opened, folder, status, seal } = head;
  return {
    ...head,
    reviewerId: reviewer.id,
    openedAt: opened.at,
    awaitsSeal: status === 'signed' && seal === null,
    nameKey: folded(name),
    search: folded(name, reviewer.username, opened.by.username, folder?.path, seal?.digest),
  };
}

function isOwnEvent(event: RecordedEvent): event is RecordedEvent & Recorded<OwnEvent> {
  return isOneOf(reviewEvents, event) && event.stream === reviewStream(event.data.reviewId);
}

export const reviews: Projection<ReviewRecord> = {
  name: 'reviews',
  version: 2,
  indexes: [['openedAt'], ['reviewerId', 'openedAt'], ['status', 'openedAt'], ['awaitsSeal']],
  changes(event) {
    return isOwnEvent(event) ? evolving(event.data.reviewId, reviewHeadFold, event, recordOf) : [];
  },
};

/** A record holds a whole definition, so they are read some at a time. */
const RECORDS_PER_READ = 200;

/** The present names of the reports, uploads and data sources that these items are on, by id. */
export async function namesOfTargets(
  core: CoreWithModels,
  items: Pick<ListedItem, 'resourceId'>[],
): Promise<Map<string, string>> {
  const { models } = core;
  const names = new Map((await sourceNames(core)).map(({ id, name }) => [id, name]));
  const ids = [...new Set(items.flatMap(({ resourceId }) => resourceId ?? []))];
  for (let start = 0; start < ids.length; start += RECORDS_PER_READ) {
    const some = ids.slice(start, start + RECORDS_PER_READ);
    const found = await Promise.all([models.get(reports, some), models.get(uploads, some)]);
    for (const { id, definition } of found.flat()) names.set(id, definition.name);
  }
  return names;
}
