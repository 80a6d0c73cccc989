import { againstFloor, duration, type Figure, note } from '../figures.ts';
import { median, timed } from '../timing.ts';
import { requestsTo } from './requests.ts';
import { checkTotals, type Site } from './site.ts';

const WARM_UP_ROUNDS = 10;
const ROUNDS = 31;

/** Sends each request to the two sites in turn. Each group is judged by its worst request. */
export async function compareSites(stores: string, tenth: Site, full: Site): Promise<Figure[]> {
  const sides = await Promise.all([tenth, full].map(requestsTo));
  const [requests = []] = sides;
  const times = requests.map(() => sides.map((): number[] => []));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [index, pair] of times.entries()) {
      // Whichever goes first pays for waking the machine, so they take turns at that.
      for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
        pair[side]?.push(await timed(async () => sides[side]?.[index]?.send()));
      }
    }
  }
  for (const site of [tenth, full]) await checkTotals(site, WARM_UP_ROUNDS + ROUNDS);

  const worst = new Map<string, Figure>();
  for (const [index, { group, name }] of requests.entries()) {
    const [small = [], large = []] = times[index] ?? [];
    const [floor = 0, ms = 0] = [small, large].map((all) => median(all.slice(WARM_UP_ROUNDS)));
    const figure = againstFloor(`${group}, ${stores}; worst: ${name}`, ms, floor, 2);
    const first = duration(large[0] ?? 0);
    note(
      `${name}: ${duration(ms)} / ${duration(floor)} = ${(ms / floor).toFixed(2)}; first ${first}`,
    );
    if (ms / floor > (worst.get(group)?.ratio ?? 0)) worst.set(group, figure);
  }
  return [...worst.values()];
}
