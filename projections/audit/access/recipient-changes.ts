import type { HoldingFilter } from './filter.ts';
import type { Holding } from './holding.ts';
import type { Moment } from './past.ts';
import { addressKey, mailedToGroups, recipientsIn } from './recipients.ts';
import { differs, type Sides, type World } from './world.ts';

/** A recipient as they were before a moment and after it. One of the two is `null`. */
type Turn = [before: Holding | null, after: Holding | null];

function onlyIn(these: Holding[], others: Holding[]): Holding[] {
  const keyOf = ({ address }: Holding): string => addressKey(address ?? '');
  const keys = new Set(others.map(keyOf));
  return these.filter((holding) => !keys.has(keyOf(holding)));
}

function turnsBetween([before = [], after = []]: Holding[][]): Turn[] {
  return [
    ...onlyIn(before, after).map((holding): Turn => [holding, null]),
    ...onlyIn(after, before).map((holding): Turn => [null, holding]),
  ];
}

/** The reports themselves stay as they are, and so do their listed addresses. */
function ofMembers(sides: Sides, groupIds: string[], filter: HoldingFilter): Turn[] {
  const reportIds = [...new Set(mailedToGroups(sides[0].past, groupIds))];
  if (reportIds.length === 0) return [];
  const recipients = sides.map((world) => recipientsIn(world, filter.userId));
  return reportIds
    .filter((id) => filter.resourceId?.includes(id) ?? true)
    .flatMap((id) => turnsBetween(recipients.map((each) => each.unlisted(id))));
}

function ofReport(sides: Sides, reportId: string, { userId }: HoldingFilter): Turn[] {
  const audienceIn = (world: World): unknown => {
    const report = world.resource(reportId);
    return report?.isActive && [report.recipients, report.mailGroupIds];
  };
  if (!differs(sides, audienceIn)) return [];
  return turnsBetween(sides.map((world) => recipientsIn(world, userId).all(reportId)));
}

function ofAccount(sides: Sides, userId: string, filter: HoldingFilter): Turn[] {
  const addressIn = (world: World): unknown => {
    const account = world.account(userId);
    return account?.isActive && account.email;
  };
  if (!differs(sides, addressIn)) return [];
  return ofMembers(sides, sides[0].groupsOf(userId), { ...filter, userId: [userId] });
}

/**
 * Who began or ceased to be a recipient at a moment. The filter's ids only save work: the caller
 * must still test each one against the filter.
 */
export function recipientTurns({ fact }: Moment, sides: Sides, filter: HoldingFilter): Turn[] {
  switch (fact.about) {
    case 'resource':
      return fact.type === 'auto_mail' ? ofReport(sides, fact.resourceId, filter) : [];
    case 'account':
      return ofAccount(sides, fact.event.data.userId, filter);
    case 'member':
      return ofMembers(sides, [fact.groupId], { ...filter, userId: [fact.userId] });
    case 'group': {
      const comesOrGoes = differs(sides, (world) => world.group(fact.groupId) === null);
      return comesOrGoes ? ofMembers(sides, [fact.groupId], filter) : [];
    }
    default:
      return [];
  }
}
