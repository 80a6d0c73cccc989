import type {
  DestinationEvent,
  DestinationTestEvent,
} from '../../../contracts/destination-events.ts';
import { DESTINATION_LABELS } from '../../../contracts/destinations.ts';
import { edits, fieldNames, named, type NamedResource, type Sentences, settings } from './entry.ts';

function destination(data: { destinationId: string; name: string }): NamedResource {
  return { resourceType: 'destination', resourceId: data.destinationId, resourceName: data.name };
}

export const destinationSentences: Sentences<
  DestinationEvent['type'] | DestinationTestEvent['type']
> = {
  DestinationCreated({ data }, who) {
    const { name, type, path, hostKey } = data;
    const resource = destination(data);
    return {
      summary: `${who} created ${named(resource)}`,
      resource,
      changes: settings({ name, type: DESTINATION_LABELS[type], path: path || null, hostKey }),
    };
  },

  DestinationUpdated({ data }, who) {
    const { secretId: _secretId, ...before } = data.before;
    const resource = destination(data);
    const fields = { ...before, ...Object.fromEntries(data.replaced.map((each) => [each, true])) };
    const isOnlyHostKey = Object.keys(fields).length === 1 && Boolean(data.after.hostKey);
    const confirmed = before.hostKey ? 'accepted a new host key for' : 'confirmed the host key of';
    const what = isOnlyHostKey ? confirmed : `changed ${fieldNames(fields)} of`;
    return {
      summary: `${who} ${what} ${named(resource)}`,
      resource,
      changes: edits(before, data.after),
    };
  },

  DestinationDeleted({ data }, who) {
    const resource = destination(data);
    return { summary: `${who} deleted ${named(resource)}`, resource };
  },

  DestinationTested({ data }, who) {
    const resource = destination(data);
    const tested = `${who} tested ${named(resource)}`;
    switch (data.outcome) {
      case 'passed':
        return { summary: `${tested}, and it worked`, resource };
      case 'unconfirmed':
        return { summary: `${tested}, and was shown its host key to confirm`, resource };
      case 'failed':
        return { summary: `${tested}, and it failed: ${data.error}`, resource, status: 'error' };
    }
  },
};
