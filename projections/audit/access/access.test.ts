import fc from 'fast-check';
import { expect, it } from 'vitest';
import { accessOf } from '../../../contracts/access-rule.ts';
import { accessAt } from './access-at.ts';
import { changesBetween } from './changes-between.ts';
import { rowOf } from './holding.ts';
import { emptyIntervals, updateIntervals } from './intervals.ts';
import { addFact, emptyPast } from './past.ts';

const TICKS = 12;
const USERS = ['USR0001', 'USR0002', 'USR0003'];
const TYPES = {
  pay: 'instant_report',
  mail: 'auto_mail',
  rates: 'master_upload',
  stock: 'master_upload',
};
const RESOURCES = Object.keys(TYPES);
const ADDRESSES = ['a@example.com', 'b@example.com', 'c@example.com', 'd@example.com'];
const LEVELS = ['read', 'write', 'execute'];
const VIAS = ['grant', 'admin', 'open', 'recipient'];

const instant = (tick) => new Date(Date.UTC(2025, 0, 1) + tick).toISOString();
const tick = fc.nat(TICKS);
const userId = fc.constantFrom(...USERS);
const resourceId = fc.constantFrom(...RESOURCES);
const mostly = (value) => fc.option(value, { freq: 5 });

const step = fc.oneof(
  fc.record({
    tick,
    userId,
    account: mostly(
      fc.record({
        role: fc.constantFrom('user', 'user', 'admin'),
        isActive: fc.constantFrom(true, true, false),
        isAuditor: fc.boolean(),
        username: fc.constantFrom('ann', 'bob'),
        moved: fc.boolean(),
      }),
    ),
  }),
  fc.record({
    tick,
    resourceId,
    resource: mostly(
      fc.record({
        name: fc.constantFrom('Payroll', 'Bob sales'),
        restricted: fc.boolean(),
        isActive: fc.constantFrom(true, true, false),
        recipients: fc.subarray(ADDRESSES),
      }),
    ),
  }),
  fc.record({
    tick,
    userId,
    resourceId,
    grant: mostly(
      fc.record({
        accessLevel: fc.constantFrom(...LEVELS),
        expiresAt: fc.option(tick.map(instant), { freq: 2 }),
      }),
    ),
  }),
);

/** Times run forward within a stream, and in any order between streams. */
function factsOf(steps) {
  const streamOf = (each) => ('resource' in each ? each.resourceId : 'access');
  const times = new Map(
    ['access', ...RESOURCES].map((stream) => [
      stream,
      steps
        .filter((each) => streamOf(each) === stream)
        .map((each) => each.tick)
        .sort((a, b) => a - b),
    ]),
  );
  return steps.map((each, index) => {
    const { userId, resourceId, account, resource, grant } = each;
    const when = { at: instant(times.get(streamOf(each)).shift()), position: String(index + 100) };
    if ('grant' in each) return { ...when, about: 'grant', userId, resourceId, grant };
    if ('resource' in each) {
      const type = TYPES[resourceId];
      const recipients = type === 'auto_mail' ? resource?.recipients : [];
      return {
        ...when,
        about: 'resource',
        type,
        resourceId,
        fields: resource && { ...resource, recipients },
      };
    }
    const email = account?.moved
      ? `${userId}@example.org`
      : ADDRESSES[USERS.indexOf(userId)].toUpperCase();
    const data = { ...account, userId, email, firstName: 'X', lastName: 'Y' };
    return {
      ...when,
      about: 'account',
      event: { type: account ? 'UserCreated' : 'UserDeleted', data },
    };
  });
}

function historyOf(facts, batchSize) {
  const history = { past: emptyPast(), intervals: emptyIntervals() };
  for (let start = 0; start < facts.length; start += batchSize) {
    const moments = facts
      .slice(start, start + batchSize)
      .map((fact) => addFact(history.past, fact));
    updateIntervals(history.intervals, history.past, moments);
    accessAt(history, instant(0), {});
  }
  return history;
}

/** Every user against every resource, from a replay. */
function replay(facts, at) {
  const last = (test) => facts.findLast((fact) => fact.at <= at && test(fact));
  const accounts = USERS.map((id) => last((fact) => fact.event?.data.userId === id)?.event)
    .filter((event) => event?.type === 'UserCreated')
    .map((event) => event.data);
  return RESOURCES.flatMap((resourceId) => {
    const fields = last(
      (fact) => fact.about === 'resource' && fact.resourceId === resourceId,
    )?.fields;
    if (!fields) return [];
    const resourceType = TYPES[resourceId];
    const row = (account, accessLevel, via, address = null) => ({
      resourceId,
      resourceType,
      accessLevel,
      via,
      address,
      resourceName: fields.name,
      userId: account?.userId ?? null,
      username: account?.username ?? null,
    });
    const own = accounts.flatMap((account) => {
      const grant = last(
        (fact) => fact.userId === account.userId && fact.resourceId === resourceId,
      )?.grant;
      const access = accessOf(account, { ...fields, type: resourceType }, grant ?? undefined, at);
      return access ? [row(account, access.level, access.via)] : [];
    });
    const ownerOf = (address) =>
      accounts.find((each) => each.isActive && each.email.toLowerCase() === address);
    const addresses = fields.isActive ? fields.recipients : [];
    return [
      ...own,
      ...addresses.map((address) => row(ownerOf(address), 'read', 'recipient', address)),
    ];
  });
}

const line = (row) =>
  [
    row.userId,
    row.username,
    row.address,
    row.resourceId,
    row.resourceName,
    row.accessLevel,
    row.via,
  ].join();

const history = fc.array(step, { minLength: 15, maxLength: 45, size: 'max' }).map(factsOf);
const some = (values) => fc.subarray(values, { minLength: 1 });
const filter = fc.oneof(
  fc.constant({}),
  fc.record(
    {
      userId: some(USERS),
      resourceId: some(RESOURCES),
      resourceType: some(['auto_mail', 'instant_report', 'master_upload']),
      via: some(VIAS),
      accessLevel: some(LEVELS),
      q: fc.constantFrom('bob', 'ANN payroll', 'bob sales'),
    },
    { requiredKeys: [] },
  ),
);

function passes(row, { q = '', ...lists }: any) {
  const text = `${row.username} ${row.resourceName}`.toLowerCase();
  return (
    Object.entries<string[]>(lists).every(([field, values]) => values.includes(row[field])) &&
    q
      .toLowerCase()
      .split(' ')
      .every((word) => text.includes(word))
  );
}

it('counts, filters and pages as a replay of every pair would', () => {
  const property = fc.property(
    history,
    filter,
    fc.integer({ min: 1, max: 20 }),
    fc.nat(12),
    (facts, asked: any, batchSize, offset) => {
      const [inBatches, atOnce] = [historyOf(facts, batchSize), historyOf(facts, facts.length)];
      for (let time = 0; time <= TICKS; time += 2) {
        const at = instant(time);
        const listing = accessAt(inBatches, at, asked);
        const lines = (rows) => [...rows].map((holding) => line(rowOf(holding)));
        const all = lines(listing.from(0));
        expect(all.toSorted()).toEqual(
          replay(facts, at)
            .filter((row) => passes(row, asked))
            .map(line)
            .sort(),
        );
        expect(listing.total).toBe(all.length);
        expect(lines(accessAt(atOnce, at, asked).from(offset))).toEqual(all.slice(offset));
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: 200 });
});

it('gives changes that lead from each instant to the next', async () => {
  const keyOf = (row) => `${row.address ?? row.userId}/${row.resourceId}`;
  const property = fc.asyncProperty(history, async (facts) => {
    const { past } = historyOf(facts, 7);
    const held = new Map();
    for (let time = 0; time <= TICKS; time++) {
      const query = { from: instant(time), to: instant(time), filter: {}, newestFirst: false };
      for await (const batch of changesBetween(
        past,
        { end: '999', at: new Date().toISOString() } as any,
        query,
      )) {
        for (const { before, after, holding } of batch) {
          const key = keyOf(rowOf(holding));
          expect(held.get(key)).toBe(before ? `${before.level} ${before.via}` : undefined);
          if (after) held.set(key, `${after.level} ${after.via}`);
          else held.delete(key);
        }
      }
      const rows = replay(facts, instant(time));
      expect(held).toEqual(
        new Map(rows.map((row) => [keyOf(row), `${row.accessLevel} ${row.via}`])),
      );
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

it('keeps a listing as it was while later facts arrive', () => {
  const property = fc.property(history, (facts) => {
    const { past, intervals } = historyOf(facts.slice(0, 12), 12);
    const listing = accessAt({ past, intervals }, instant(TICKS), {});
    updateIntervals(
      intervals,
      past,
      facts.slice(12).map((fact) => addFact(past, fact)),
    );
    accessAt({ past, intervals }, instant(TICKS), {});
    expect([...listing.from(0)].map(rowOf).map(line).sort()).toEqual(
      replay(facts.slice(0, 12), instant(TICKS)).map(line).sort(),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 50 });
});
