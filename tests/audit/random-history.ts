import fc from 'fast-check';
import type { Client } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { type Company, newCompany } from './random-company.ts';
import {
  accountLine,
  expectListedAsTried,
  listedFor,
  mailedLines,
  type Sighting,
  triedBy,
} from './sightings.ts';

type Step = keyof Company['steps'];
/** A step, and the numbers by which it picks from lists. */
type Deal = [Step, number[]];

/** These are dealt more often than the rest. */
const COMMON: Step[] = ['grant', 'grant', 'grantFolder', 'join', 'leave', 'moveItem', 'moveFolder'];

/** Comes first, with these choices, so that no seed leaves out one of the rarer cases. */
const OPENING: Deal[] = [
  ['switchSource', [0]],
  ['switchSource', [0]],
  ['editGroup', [1, 1]],
  ['mailToGroups', [1]],
  ['leave', [1, 1]],
  ['join', [1, 1]],
  ['switchActive', [1]],
  ['switchActive', [1]],
  ['leave', [1, 0]],
  ['join', [1, 0]],
  ['moveFolder', [2]],
  ['moveFolder', [0]],
  ['grantFolderBriefly', [0]],
  ['replaceGroup', [1, 0]],
  ['grantFolder', [0, 1, 1, 1, 1]],
  ['grantSource', [0, 1, 1, 0]],
];

/** No report is run, so it need not be a database. */
async function addSource(admin: Client): Promise<string> {
  const url = `postgres://nobody@${new URL(admin.url).host}/other`;
  return (await admin.ok('POST', '/admin/data-sources', { name: 'Other', url })).id;
}

/** Each round has every step, in a random order and with random choices. */
function deal(names: Step[], seed: number, rounds: number): Deal[] {
  const deck = [...names, ...COMMON];
  const round = fc.shuffledSubarray(deck, { minLength: deck.length });
  const steps = fc.sample(round, { seed, numRuns: rounds, unbiased: true }).flat();
  const choices = fc.array(fc.nat(59), { minLength: 6, maxLength: 6 });
  const numbers = fc.sample(choices, { seed, numRuns: steps.length, unbiased: true });
  return steps.map((step, index) => [step, numbers[index]]);
}

/** Plays random steps through the API, and after each asks it, as every user, what they may do. */
export async function playHistory(
  server: Server,
  seed: number,
  rounds: number,
): Promise<Sighting[]> {
  const { clock } = server;
  const admin = await server.admin();
  const { people, resources, expiries, steps } = await newCompany(
    admin,
    clock,
    await addSource(admin),
  );
  const sightings: Sighting[] = [];

  async function look(): Promise<void> {
    const at = clock.in(0);
    const everyone = [...people, { account: admin.user, client: admin }];
    const turn = sightings.length % people.length;
    const reportId = resources[sightings.length % 2].record.id;
    const [{ users }, tried, ...lists] = await Promise.all([
      admin.list('/admin/users'),
      triedBy(people[turn].client, reportId),
      ...everyone.map(({ account, client }) => listedFor(account.username, client)),
    ]);
    const mailReport = resources.find(({ type }) => type === 'auto_mail').record;
    const mailed = await mailedLines(admin, mailReport, users);
    const end = clock.in(0);
    // Neither an expiry nor the next step may share the time that looking took.
    if (end === at || expiries.some((expiry) => at < expiry && expiry <= end)) return look();
    expectListedAsTried(lists[turn], reportId, tried);
    const allowed = [...lists.flat(), ...mailed].sort();
    sightings.push({ at, allowed, accounts: users.map(accountLine).sort() });
  }

  async function letExpire(): Promise<void> {
    clock.advanceTo(expiries.at(-1));
    await look();
  }

  await look();
  let wasBrief = false;
  for (const [step, numbers] of [...OPENING, ...deal(Object.keys(steps) as Step[], seed, rounds)]) {
    let picks = 0;
    await steps[step]((choices) => choices[numbers[picks++] % choices.length]);
    await look();
    // A brief grant lives through one more step.
    if (wasBrief) await letExpire();
    wasBrief = step.endsWith('Briefly');
  }
  await letExpire();
  return sightings;
}
