// Who answers for a report, and which changes to its mail the admins are told of.
import { isOutside, senderAddress } from '../contracts/addresses.ts';
import { type AutoMailDefinition, recipientsOf } from '../contracts/auto-mail.ts';
import type { MailChange } from '../contracts/mail-alerts.ts';
import type { ReportContent } from '../contracts/report-events.ts';

export interface Care {
  ownerId: string;
  /** Who last changed, paused or activated it. */
  changedById: string;
  /** Who set its present sender, and who added each of its present recipients. */
  senderSetById: string | null;
  addedBy: { address: string; userId: string }[];
}

/** Given with the command of anyone who is not an admin. */
export interface MailWatch {
  ownDomains: ReadonlySet<string>;
  /** The senders that a new schedule may have unremarked: the installation's, and the author. */
  usualSenders: string[];
}

function mailOf(content: ReportContent | null): AutoMailDefinition | null {
  return content?.kind === 'auto_mail' ? content.definition : null;
}

/** After `userId` has saved `content`. A later edit by someone else leaves their addresses theirs. */
export function careAfterSave(
  before: (Care & ReportContent) | null,
  content: ReportContent,
  userId: string,
): Care {
  const mail = mailOf(content);
  const adders = new Map(before?.addedBy.map((each) => [each.address, each.userId]));
  const addresses = mail ? recipientsOf(mail).map((address) => address.toLowerCase()) : [];
  const keepsSender = before && mailOf(before)?.mailFrom === mail?.mailFrom;
  return {
    ownerId: before?.ownerId ?? userId,
    changedById: userId,
    senderSetById: keepsSender ? before.senderSetById : mail && userId,
    addedBy: addresses.map((address) => ({ address, userId: adders.get(address) ?? userId })),
  };
}

export function careAfterHandOver(care: Care, fromId: string, toId: string): Care {
  const heirOf = (userId: string): string => (userId === fromId ? toId : userId);
  return {
    ownerId: heirOf(care.ownerId),
    changedById: heirOf(care.changedById),
    senderSetById: care.senderSetById && heirOf(care.senderSetById),
    addedBy: care.addedBy.map(({ address, userId }) => ({ address, userId: heirOf(userId) })),
  };
}

/** The owner and, since a schedule goes on without them, those who shaped its mail. */
export function caretakersOf(report: Care & ReportContent): string[] {
  const { ownerId, changedById, senderSetById, addedBy } = report;
  if (!mailOf(report)) return [ownerId];
  const adders = addedBy.map(({ userId }) => userId);
  return [...new Set([ownerId, changedById, senderSetById ?? ownerId, ...adders])];
}

/** `before` is `null` for a new report. */
export function mailChangeOf(
  before: ReportContent | null,
  after: ReportContent,
  { ownDomains, usualSenders }: MailWatch,
): MailChange | null {
  const [old, mail] = [mailOf(before), mailOf(after)];
  if (!mail) return null;
  const known = new Set((old ? recipientsOf(old) : []).map((address) => address.toLowerCase()));
  const outsideRecipients = recipientsOf(mail).filter(
    (address) => !known.has(address.toLowerCase()) && isOutside(address, ownDomains),
  );
  const keyOf = (sender: string): string => senderAddress(sender).toLowerCase();
  const isUsual = old
    ? old.mailFrom === mail.mailFrom
    : usualSenders.map(keyOf).includes(keyOf(mail.mailFrom));
  const sender = isUsual ? null : { before: old?.mailFrom ?? null, after: mail.mailFrom };
  return sender || outsideRecipients.length > 0 ? { outsideRecipients, sender } : null;
}
