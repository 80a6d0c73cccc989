// Who answers for a report, and which changes to its mail the admins are told of.
import { isOutside } from '../contracts/addresses.ts';
import { type AutoMailDefinition, recipientsOf } from '../contracts/auto-mail.ts';
import type { MailChange } from '../contracts/mail-alerts.ts';
import type { ReportContent } from '../contracts/report-events.ts';

export interface Care {
  ownerId: string;
  /** Who last changed, paused or activated it. */
  changedById: string | null;
  /** Who set its present sender, and who added each of its present recipients. */
  senderSetById: string | null;
  addedBy: { address: string; userId: string | null }[];
  /** Who took over from any of those at a hand-over, which left `null` in their place. */
  heirId: string | null;
}

/** Given with the command of anyone who is not an admin. */
export interface MailWatch {
  ownDomains: ReadonlySet<string>;
  /** The senders that a new schedule may have unremarked: the installation's, and the author's. A name counts. */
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
    addedBy: addresses.map((address) => ({
      address,
      userId: adders.has(address) ? (adders.get(address) ?? null) : userId,
    })),
    heirId: before?.heirId ?? null,
  };
}

/** The heir answers for what the other did, and is not said to have done it. */
export function careAfterHandOver(care: Care, fromId: string, toId: string): Care {
  const unless = (userId: string | null): string | null => (userId === fromId ? null : userId);
  const wasOwner = care.ownerId === fromId;
  return {
    ownerId: wasOwner ? toId : care.ownerId,
    changedById: unless(care.changedById),
    senderSetById: unless(care.senderSetById),
    addedBy: care.addedBy.map(({ address, userId }) => ({ address, userId: unless(userId) })),
    heirId: wasOwner ? unless(care.heirId) : toId,
  };
}

/** The owner and, since a schedule goes on without them, those who shaped its mail. */
export function caretakersOf(report: Care & ReportContent): string[] {
  const { ownerId, changedById, senderSetById, addedBy, heirId } = report;
  if (!mailOf(report)) return [ownerId];
  const all = [ownerId, changedById, senderSetById, heirId, ...addedBy.map(({ userId }) => userId)];
  return [...new Set(all.filter((userId) => userId !== null))];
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
  const isUsual = old
    ? old.mailFrom === mail.mailFrom
    : usualSenders.some((usual) => usual.toLowerCase() === mail.mailFrom.toLowerCase());
  const sender = isUsual ? null : { before: old?.mailFrom ?? null, after: mail.mailFrom };
  return sender || outsideRecipients.length > 0 ? { outsideRecipients, sender } : null;
}
