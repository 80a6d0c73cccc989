// Signing is cut off at each of its appends, by a second process on the server's own stores.
import { beforeAll, expect, it } from 'vitest';
import type { EventLog } from '../../adapters/event-log/port.ts';
import { createCore } from '../../core/core.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { signReviewOf } from '../../core/reviews/sign.ts';
import { loadReview } from '../../core/reviews/store.ts';
import { newFolder, newGroup, summaries } from '../access/helpers.ts';
import { type Client, newUser } from '../harness/client.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { SECRET_KEY, type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { decideRest, itemsIn, openReview, pathOf } from './helpers.ts';

/** More than one append of revocations. */
const GRANTS = 60;

let server: Server;
let admin: Client;
let rita: Client;
const groupIds: string[] = [];

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
  rita = await newUser(admin, { username: 'rita' });
  while (groupIds.length < GRANTS) groupIds.push((await newGroup(admin)).id);
});

function share(folderId: string, accessLevel = 'read', to = groupIds) {
  const fields = { groupIds: to, resourceType: 'folder', resourceId: folderId, accessLevel };
  return admin.ok('POST', '/admin/shares', fields);
}

async function reviewToRevoke() {
  const { id: folderId } = await newFolder(admin);
  await share(folderId);
  const review = await openReview(admin, rita, { folderId });
  await decideRest(rita, review, 'revoke');
  return review;
}

async function grantsLeft({ folderId }): Promise<any[]> {
  return (await admin.list('/admin/access', { filter: { resourceId: folderId } })).grants;
}

/** Signs as a process would, and calls `before` ahead of the `nth` append of an event type. */
async function signUntil(review, type: string, nth: number, before: () => unknown) {
  const stores = await embeddedCore(server.dataDir, SECRET_KEY, server.clock);
  let seen = 0;
  const log: EventLog = {
    ...stores.log,
    async append(stream, revision, events) {
      if (events[0].type === type && ++seen === nth) await before();
      return stores.log.append(stream, revision, events);
    },
  };
  const core = createCore({ ...stores, log });
  const none = async () => new Map();
  const signing = { findLastUses: none, findNames: none, recall: async () => [] };
  return signReviewOf(core, await loadReview(core, review.id), signing, causedBy(rita.user));
}

function crash(): never {
  throw new Error('Cut off');
}

async function expectAllRevoked(review): Promise<void> {
  const { outcomes, seal } = await rita.ok('GET', pathOf(review));
  expect(outcomes).toEqual({ kept: 0, revoked: GRANTS, ended: 0, expired: 0 });
  await until(() => grantsLeft(review), []);
  expect(
    await summaries(admin, { resourceId: review.folderId, type: 'AccessRevoked' }),
  ).toHaveLength(GRANTS);
  expect(await summaries(admin, { resourceId: review.id, type: 'ReviewSigned' })).toHaveLength(1);
  const verified = await admin.ok('POST', '/audit/verify', { digest: seal.digest });
  expect(verified.intact).toBe(true);
}

it.each([
  ['AccessRevoked', 1, GRANTS],
  ['AccessRevoked', 2, 10],
  ['ReviewSigned', 1, 0],
])(
  'claims nothing after a crash before %s %i, and is finished by signing again',
  async (type, nth, left) => {
    const review = await reviewToRevoke();
    await expect(signUntil(review, type, nth, crash)).rejects.toThrow('Cut off');
    expect(await rita.ok('GET', pathOf(review))).toMatchObject({
      ...{ status: 'signing', signedAt: null, outcomes: null, pdfUrl: null },
      progress: { toRevoke: left },
    });
    await Promise.all([1, 2].map(() => rita.post(`${pathOf(review)}/sign`)));
    await expectAllRevoked(review);
  },
);

it('seals a review whose signature a crash left without a seal', async () => {
  const [resigned, swept] = [await reviewToRevoke(), await reviewToRevoke()];
  await server.halt();
  await expect(signUntil(swept, 'ReviewSealed', 1, crash)).rejects.toThrow('Cut off');
  await expect(signUntil(resigned, 'SealCompleted', 1, crash)).rejects.toThrow('Cut off');
  expect((await signUntil(resigned, 'None', 1, crash)).seal).not.toBeNull();
  await server.resume();
  await until(async () => (await rita.ok('GET', pathOf(swept))).seal !== null, true);
  await expectAllRevoked(resigned);
  await expectAllRevoked(swept);
});

it('leaves a grant that changes in the middle of signing, and asks again', async () => {
  const review = await reviewToRevoke();
  const [raised, removed] = review.items.slice(-2);
  async function meddle(): Promise<void> {
    await share(review.folderId, 'execute', [raised.groupId]);
    await admin.ok('DELETE', `/admin/access/${removed.grantId}`);
  }
  await expect(signUntil(review, 'AccessRevoked', 2, meddle)).rejects.toThrow(
    'decide again: 1 item',
  );
  await until(
    async () => (await grantsLeft(review)).map(({ accessLevel }) => accessLevel),
    ['execute'],
  );

  const open = (await itemsIn(rita, review)).filter(({ canDecide }) => canDecide);
  expect(open.map(({ id }) => id)).toEqual([raised.id]);
  await decideRest(rita, review, 'keep');
  const { outcomes } = await rita.ok('POST', `${pathOf(review)}/sign`);
  expect(outcomes).toEqual({ kept: 1, revoked: GRANTS - 2, ended: 1, expired: 0 });
});

it('lists and signs more items than one append holds', async () => {
  const top = await newFolder(admin, undefined, '長'.repeat(100));
  for (let count = 0; count < 25; count++)
    await share((await newFolder(admin, top, `${'長'.repeat(90)} ${count}`)).id);
  const review = await openReview(admin, rita, { folderId: top.id });
  expect(Buffer.byteLength(JSON.stringify(review.items))).toBeGreaterThan(1.5 * 2 ** 20);
  await decideRest(rita, review, 'revoke', '長'.repeat(1000));
  const { outcomes } = await rita.ok('POST', `${pathOf(review)}/sign?items=false`);
  expect(outcomes.revoked).toBe(25 * GRANTS);
});
