import { describe, expect, it } from 'vitest';
import { accessFold } from './access.ts';
import { AT, event, given } from './decider.suite.ts';
import { changeSince, indexed, itemsOf, markOf, notCoveredBy, scopeOf } from './review-items.ts';
import { reviewRevocationDecider } from './review-revocations.ts';
import { reviewDecider } from './reviews.ts';

const LATER = '2025-04-01T09:00:00.000Z';

const user = (id: string, role = 'user') =>
  event('UserCreated', {
    ...{ userId: id, username: id, email: `${id}@example.com`, firstName: id, lastName: 'Lee' },
    ...{ role, isActive: true, isAuditor: false, via: 'admin' },
  });
const group = (id: string) => event('GroupCreated', { groupId: id, groupName: id, attributes: {} });
const member = (type: string, userId: string, groupId: string) =>
  event(type, { groupId, groupName: groupId, version: 2, userId, username: userId });
const folder = (id: string, parent?: string) =>
  event('FolderCreated', { folderId: id, name: id, parent: parent ? { id: parent } : null });

/** A holder with a capital is a group, and a resource with one is a folder. */
function grant(holder: string, resourceId: string, more = {}, type = 'AccessGranted') {
  const [userId, groupId] = /^[A-Z]/.test(holder) ? [null, holder] : [holder, null];
  return event(type, {
    ...{
      grantId: `${holder}-${resourceId}`,
      userId,
      username: userId,
      groupId,
      groupName: groupId,
    },
    resourceType: /^[A-Z]/.test(resourceId) ? 'folder' : 'instant_report',
    ...{ resourceId, resourceName: resourceId, reason: null },
    ...{ accessLevel: 'read', runOnly: false, expiresAt: null, ...more },
  });
}

const COMPANY = [
  ...[user('ann', 'admin'), user('abe', 'admin'), user('rita'), user('bob'), user('cy')],
  ...[group('Finance'), group('Sales'), group('Idle')],
  member('GroupJoined', 'rita', 'Finance'),
  member('GroupJoined', 'abe', 'Finance'),
  member('GroupJoined', 'bob', 'Sales'),
  member('GroupJoined', 'cy', 'Idle'),
  ...[folder('Top'), folder('Money', 'Top'), folder('Monthly', 'Money'), folder('Other', 'Top')],
  event('ItemMoved', { resourceType: 'instant_report', resourceId: 'cash', to: { id: 'Monthly' } }),
  ...[grant('Finance', 'Money'), grant('Sales', 'Top'), grant('bob', 'cash')],
  ...[grant('rita', 'loose'), grant('cy', 'Other', { expiresAt: LATER })],
  grant('cy', 'cash', { expiresAt: AT }),
];

const present = (...since) => ({ access: given(accessFold, ...COMPANY, ...since).state, at: AT });

function listOf(folderId: string | null) {
  const now = present();
  const items = itemsOf(now.access, scopeOf(now, folderId), new Map());
  const idOf = ({ grantId, userId, groupId }) => grantId ?? `${userId}-in-${groupId}`;
  return indexed(items.map((item) => ({ ...item, id: idOf(item) })));
}

const list = listOf(null);
const facts = (...since) => ({ ...present(...since), list });
const opened = given(reviewDecider).after({
  ...{ type: 'OpenReview', reviewId: 'r', name: 'Q1', folder: null, listId: 'l' },
  ...{ reviewer: { id: 'rita', username: 'rita' }, itemCount: list.items.length },
});

function decide(userId: string, itemIds: string[], decision = 'keep', ...since) {
  const items = itemIds.map((itemId) => ({ itemId }));
  return { type: 'Decide', userId, items, decision, facts: facts(...since) };
}
const start = (...since) => {
  const fields = { userId: 'rita', accessRevision: 7, isAsShown: () => true };
  return { type: 'StartSigning', ...fields, facts: facts(...since) };
};

const RITAS = ['Finance-Money', 'rita-loose', 'rita-in-Finance'];
const others = list.items.map(({ id }) => id).filter((id) => !RITAS.includes(id));
const decided = opened
  .after(decide('ann', RITAS))
  .after(decide('rita', others))
  .after(decide('rita', ['bob-cash'], 'revoke'));
const raised = grant('bob', 'cash', { accessLevel: 'execute' });

describe('the items', () => {
  it('of a folder are the live grants that reach into it, and the members of their groups', () => {
    const reach = listOf('Money').items.map(({ id, reachesFurther }) => [id, reachesFurther]);
    expect(Object.fromEntries(reach)).toEqual({
      'Finance-Money': false,
      'bob-cash': false,
      'Sales-Top': true,
      'rita-in-Finance': false,
      'abe-in-Finance': false,
      'bob-in-Sales': true,
    });
  });

  it('tell what has become of them', () => {
    const kindOf = (id: string, now) => changeSince(list.byId.get(id), now)?.kind;
    const revoked = grant('bob', 'cash', {}, 'AccessRevoked');
    const left = member('GroupLeft', 'bob', 'Sales');
    const back = { ...member('GroupJoined', 'bob', 'Sales'), at: LATER };
    expect(kindOf('bob-cash', present())).toBeUndefined();
    expect(kindOf('bob-cash', present(revoked))).toBe('ended');
    expect(kindOf('bob-cash', present(raised))).toBe('replaced');
    expect(kindOf('bob-cash', present(revoked, grant('bob', 'cash', { grantId: 'new' })))).toBe(
      'replaced',
    );
    expect(kindOf('bob-cash', present(event('UserDeleted', { userId: 'bob' })))).toBe('ended');
    expect(kindOf('cy-Other', { ...present(), at: LATER })).toBe('expired');
    expect(kindOf('bob-in-Sales', present(left))).toBe('ended');
    expect(kindOf('bob-in-Sales', present(left, back))).toBe('replaced');
  });

  it('do not cover what came into the scope later', () => {
    const now = present(raised, grant('Idle', 'Monthly'), grant('bob', 'Other'));
    expect(notCoveredBy(listOf('Money'), now, 'Money')).toEqual({ grants: 1, memberships: 1 });
  });
});

describe('a decision', () => {
  const deciders = (itemId: string, ...since) =>
    ['rita', 'ann', 'abe', 'bob'].filter((id) =>
      Array.isArray(opened.when(decide(id, [itemId], 'keep', ...since))),
    );

  it("is the reviewer's, or on their own access that of an admin whose own it is not", () => {
    expect(deciders('bob-cash')).toEqual(['rita']);
    expect(deciders('abe-in-Finance')).toEqual(['rita']);
    expect(deciders('rita-loose')).toEqual(['ann', 'abe']);
    expect(deciders('rita-in-Finance')).toEqual(['ann', 'abe']);
    expect(deciders('Finance-Money')).toEqual(['ann']);
    expect(deciders('Finance-Money', member('GroupLeft', 'rita', 'Finance'))).toEqual(['ann']);
    expect(deciders('Sales-Top', member('GroupJoined', 'rita', 'Sales'))).toEqual(['ann', 'abe']);
  });

  it('on several items is made for all or none, and counts each item once', () => {
    expect(opened.when(decide('rita', ['bob-cash', 'rita-loose'])).status).toBe(403);
    expect(opened.when(decide('rita', ['bob-cash', 'nothing'])).status).toBe(400);
    const twice = opened
      .after(decide('rita', ['bob-cash', 'bob-cash']))
      .after(decide('rita', ['bob-cash', 'cy-Other'], 'revoke'));
    expect(twice.state.decidedCount).toBe(2);
  });

  it('yields no event when its maker repeats it', () => {
    // The suite's events are all by USR0001.
    const byAnn = { ...decide('USR0001', RITAS), facts: facts(user('USR0001', 'admin')) };
    expect(opened.when(byAnn)).toHaveLength(1);
    expect(opened.after(byAnn).when(byAnn)).toEqual([]);
  });

  it('is refused if the access is no longer as it was shown', () => {
    const seeing = (change) => ({
      ...decide('rita', [], 'revoke', raised),
      items: [{ itemId: 'bob-cash', confirm: markOf(change) }],
    });
    expect(opened.when(seeing(null)).code).toBe('changed_since_check');
    const now = changeSince(list.byId.get('bob-cash'), present(raised));
    expect(opened.when(seeing(now))[0].data.items).toEqual([{ itemId: 'bob-cash', change: now }]);
  });
});

describe('signing', () => {
  const finish = (from) => ({
    ...{
      type: 'FinishSigning',
      userId: 'rita',
      listId: 'results',
      decisions: from.state.decisions,
    },
    outcomes: { kept: 8, revoked: 1, ended: 0, expired: 0 },
    notCovered: { grants: 0, memberships: 0 },
  });
  const signing = decided.after(start());

  it('needs the reviewer, and a decision on every item as it is now', () => {
    expect(decided.when({ ...start(), userId: 'ann' }).status).toBe(403);
    expect(opened.after(decide('rita', others)).when(start()).message).toMatch(/decide: 3 items/);
    expect(decided.when(start(raised)).message).toMatch(/decide again: 1 item/);
    expect(decided.when({ ...start(), isAsShown: () => false }).code).toBe('changed_since_check');
    expect(decided.when(start())[0].data.revocations).toBe(1);
    const revoked = grant('bob', 'cash', {}, 'AccessRevoked');
    expect(decided.when(start(revoked))[0].data.revocations).toBe(0);
  });

  it('fixes the decisions, but for those that must be made again and then confirmed again', () => {
    expect(signing.when(decide('rita', ['bob-cash'])).code).toBe('review_signing');
    expect(signing.when({ type: 'WithdrawReview' }).code).toBe('review_signing');
    const again = signing.after(decide('rita', ['bob-cash'], 'keep', raised));
    expect(again.when(finish(again)).code).toBe('changed_since_check');
    const confirmed = again.after({ ...start(raised), accessRevision: 99 });
    expect(confirmed.state.signing.accessRevision).toBe(7);
    expect(confirmed.when(finish(signing)).code).toBe('changed_since_check');
    expect(confirmed.when(finish(confirmed))[0].type).toBe('ReviewSigned');
  });

  it('can be finished by another reviewer, once they have confirmed it', () => {
    const handed = signing.after({ type: 'EditReview', reviewerId: 'cy', ...present() });
    expect(handed.when(finish(handed)).status).toBe(403);
    const byCy = { ...finish(handed), userId: 'cy' };
    expect(handed.when(byCy).status).toBe(409);
    expect(handed.after({ ...start(), userId: 'cy' }).when(byCy)).toHaveLength(1);
  });

  it('ends every change, and takes one seal', () => {
    const signed = signing.after(finish(signing));
    const seal = { id: 's', number: 1, at: AT, events: 9, digest: 'abc' };
    expect(signed.when(finish(signing))).toEqual([]);
    expect(signed.when(start())).toEqual([]);
    expect(signing.when({ type: 'NoteSeal', seal })).toEqual([]);
    const sealed = signed.after({ type: 'NoteSeal', seal });
    expect(sealed.when({ type: 'NoteSeal', seal: { ...seal, number: 2 } })).toEqual([]);
    const edit = { type: 'EditReview', name: 'Q2', ...present() };
    for (const command of [edit, { type: 'WithdrawReview' }, decide('rita', ['bob-cash']), start()])
      expect(sealed.when(command).code).toBe('review_signed');
  });

  it('revokes only what is still as it was decided', () => {
    const revocations = ['bob-cash', 'bob-in-Sales'].map((id) => {
      return { item: list.byId.get(id), change: null, reason: 'Moved on' };
    });
    const names = new Map([['cash', 'Renamed']]);
    const command = { signerId: 'rita', reviewName: 'Q1', revocations, names, at: AT };
    const company = given(reviewRevocationDecider, ...COMPANY);
    const reason = 'Access review "Q1": Moved on';
    expect(company.when(command)).toMatchObject([
      event('AccessRevoked', { grantId: 'bob-cash', resourceName: 'Renamed', reason }),
      event('GroupLeft', { userId: 'bob', groupId: 'Sales', reason }),
    ]);
    expect(company.after(command).when(command)).toEqual([]);
    const changed = given(reviewRevocationDecider, ...COMPANY, raised);
    expect(changed.when(command).map(({ type }) => type)).toEqual(['GroupLeft']);
  });
});
