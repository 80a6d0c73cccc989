import { resumeAfter } from '../../core/deliveries/slots.ts';
import type { Projection } from '../engine/projection.ts';

/** For each report, the latest slot that has a delivery. A starting scheduler goes on from there. */
export const lastSlots: Projection<{ at: string }> = {
  name: 'slots',
  version: 1,
  indexes: [],
  changes(event) {
    if (event.type === 'DeliveryVoided') {
      const at = resumeAfter(event);
      return [
        { id: event.data.reportId, apply: (last) => (last && last.at <= at ? undefined : { at }) },
      ];
    }
    if (event.type !== 'DeliveryRequested' || event.data.trigger !== 'schedule') return [];
    const { reportId: id, scheduledFor: at } = event.data;
    return [{ id, apply: (last) => (last && last.at >= at ? undefined : { at }) }];
  },
};
