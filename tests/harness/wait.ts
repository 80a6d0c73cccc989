import { expect, vi } from 'vitest';

/** Waits until `read` gives `wanted`. Unlike `expect.poll`, it also works in `beforeAll`. */
export function until(read: () => unknown, wanted: unknown): Promise<void> {
  const check = async () => expect(await read()).toEqual(wanted);
  return vi.waitFor(check, { timeout: 60_000, interval: 50 });
}
