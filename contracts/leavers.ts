// What someone leaves behind when they go, or lose the right to edit it.
import { z } from 'zod';
import { autoMailReport } from './auto-mail.ts';
import { line, reason } from './fields.ts';
import { MAX_PAGE_SIZE } from './limits.ts';
import { reportKind } from './reports.ts';

export const leaverMessages = {
  heirRequired: 'Please select who takes over',
  samePerson: 'Choose someone else to take over',
  inactiveHeir: 'An inactive user cannot take over',
};

const address = z.object({
  address: z.string(),
  /** Its domain is none of the users' own. */
  outside: z.boolean(),
  /** This person put it there. */
  setByThem: z.boolean(),
});

/** A report that a person owns, or a schedule that they last changed or put an address on. */
export const reportInCare = z.object({
  id: z.string(),
  kind: reportKind,
  name: z.string(),
  isActive: z.boolean(),
  owns: z.boolean(),
  lastChanged: z.boolean(),
  /** Someone else's changes to it were handed over to them. */
  tookOver: z.boolean(),
  /** Whether they may still edit it. */
  canEdit: z.boolean(),
  /** `null` and empty for an instant report. */
  sender: address.nullable(),
  recipients: z.array(address),
  /** Besides those listed, it goes to these groups, the addresses in this column and these places. */
  mailGroups: autoMailReport.shape.mailGroups,
  recipientColumn: z.string().nullable(),
  destinationIds: z.array(z.string()),
});
export type ReportInCare = z.infer<typeof reportInCare>;

/** Someone with reports in their care that they may no longer edit. */
export const leaver = z.object({
  id: z.string(),
  username: z.string(),
  userName: z.string(),
  status: z.enum(['active', 'inactive', 'deleted']),
  reportCount: z.number().int(),
  /** How many of those are active schedules that list an outside recipient. */
  outsideCount: z.number().int(),
  /** How many are active schedules that go to groups, to addresses in the data or to destinations. */
  unlistedCount: z.number().int(),
});
export type Leaver = z.infer<typeof leaver>;

export const handOver = z.object({
  toUserId: line(leaverMessages.heirRequired, 100),
  /** Only these. By default, every report in their care. */
  reportIds: z.array(z.string().max(100)).max(MAX_PAGE_SIZE).optional(),
  reason: reason.optional(),
});

export const handedOver = z.object({
  /** A hand-over grants nothing, so `canEdit` tells whether the new person may edit the report. */
  reports: z.array(reportInCare.pick({ id: true, kind: true, name: true, canEdit: true })),
});
export type HandedOver = z.infer<typeof handedOver>;
