import { SYSTEM } from '../../contracts/envelope.ts';
import type { RecordedEvent } from '../../contracts/events.ts';
import type { Projection } from '../engine/projection.ts';

/** The last time that one person used one report, upload configuration or data source. */
export interface Use {
  userId: string;
  resourceId: string;
  at: string;
}

/** The ids of what the event's actor used. docs/reviews.md lists these for the reviewer. */
function usedIn({ type, data }: RecordedEvent): string[] {
  switch (type) {
    case 'ExecutionStarted':
    case 'DeliveryRequested':
    case 'ReportPaused':
    case 'ReportActivated':
      return [data.reportId];
    case 'ReportCreated':
    case 'ReportUpdated':
      return [data.reportId, data.definition.dataSourceId];
    case 'QueryPreviewed':
      return data.resource ? [data.resource.resourceId, data.dataSourceId] : [data.dataSourceId];
    case 'FileDownloaded':
      return [data.resourceId];
    case 'BatchStarted':
      return [data.uploadId];
    default:
      return [];
  }
}

export const uses: Projection<Use> = {
  name: 'uses',
  version: 1,
  indexes: [['userId']],
  changes(event) {
    const { actor, at } = event;
    if (actor.id === SYSTEM.id) return [];
    return usedIn(event).map((resourceId) => ({
      id: `${actor.id}/${resourceId}`,
      apply: () => ({ userId: actor.id, resourceId, at }),
    }));
  },
};
