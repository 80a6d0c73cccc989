import { activityEvents } from './activity.ts';
import { backupEvents } from './backups.ts';
import { batchEvents } from './batches.ts';
import { brandingEvents } from './branding.ts';
import { calendarEvents } from './calendars.ts';
import { clockEvents } from './clock.ts';
import { dataSourceEvents } from './data-sources.ts';
import { deliveryEvents, markSkipsForNoRows, splitMailEvents } from './delivery-events.ts';
import { destinationEvents, destinationTestEvents } from './destination-events.ts';
import type { EventOf, Recorded } from './envelope.ts';
import { executionEvents } from './executions.ts';
import { favouriteEvents } from './favourites.ts';
import { folderEvents } from './folders.ts';
import { grantEvents, withGroupFields } from './grants.ts';
import { groupEvents } from './groups.ts';
import { installationEvents } from './installation.ts';
import { mailAlertEvents } from './mail-alerts.ts';
import { reportEvents, withRangeLimit, withSections, withUsualDelivery } from './report-events.ts';
import { reviewEvents } from './reviews.ts';
import { sealEvents } from './seals.ts';
import { uploadEvents, withReadingFields } from './uploads.ts';
import { userEvents, withAttributes } from './users.ts';

/**
 * Every event that can be in the log. Events cannot be erased, so none may hold a secret, an IP
 * address, warehouse data, a database's error text or a mistyped username. Each names what it is
 * about as it was called then, so that it can be read alone.
 */
export const eventSchemas = {
  ...installationEvents,
  ...userEvents,
  ...groupEvents,
  ...folderEvents,
  ...grantEvents,
  ...reviewEvents,
  ...activityEvents,
  ...dataSourceEvents,
  ...calendarEvents,
  ...destinationEvents,
  ...destinationTestEvents,
  ...reportEvents,
  ...mailAlertEvents,
  ...executionEvents,
  ...deliveryEvents,
  ...splitMailEvents,
  ...uploadEvents,
  ...batchEvents,
  ...backupEvents,
  ...sealEvents,
  ...clockEvents,
  ...brandingEvents,
  ...favouriteEvents,
};

export type DomainEvent = EventOf<typeof eventSchemas>;
export type EventType = DomainEvent['type'];
export type RecordedEvent = Recorded<DomainEvent>;

/**
 * Steps that turn old data into today's: the first takes version 1 to 2, and so on. A type's
 * current schema version is one more than its number of steps.
 */
export const upcasts: Partial<Record<EventType, ((data: unknown) => unknown)[]>> = {
  AccessGranted: [withGroupFields],
  AccessRevoked: [withGroupFields],
  DeliveryAttempted: [markSkipsForNoRows],
  ReportCreated: [withSections, withRangeLimit, withUsualDelivery],
  ReportUpdated: [withSections, withRangeLimit, withUsualDelivery],
  UploadCreated: [withReadingFields],
  UploadUpdated: [withReadingFields],
  UserCreated: [withAttributes],
};
