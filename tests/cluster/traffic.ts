import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '../harness/client.ts';
import { autoMailFields } from '../harness/mail.ts';

const PACE_MS = 300;
const SLOW_PACE_MS = 2500;
const MOST_ROUNDS = 2000;

export interface Round {
  reportId: string;
  name: string;
  address: string;
  deliveryId: string;
}

/**
 * A steady client: it creates a report, edits it and runs it, over and over. Like any careful
 * program, it repeats an unanswered command on the other server with the same Idempotency-Key.
 */
export function startTraffic(admins: Client[]) {
  const rounds: Round[] = [];
  const surprises: string[] = [];
  let wanted = true;
  let turn = 0;
  let slowness: AbortController | undefined;

  async function command(method: string, path: string, body: unknown) {
    const key = { 'idempotency-key': randomUUID() };
    for (let tries = 0; tries < MOST_ROUNDS; tries++) {
      const answer = await admins[turn++ % admins.length]
        .send(method, path, body, key)
        .catch(() => null);
      if (answer && answer.status < 300) return answer.body;
      if (answer && answer.status !== 503)
        surprises.push(`${method} ${path}: ${answer.status} ${answer.bytes}`);
      if (!wanted && surprises.length > 0) break;
      await sleep(PACE_MS);
    }
    throw new Error(`${method} ${path} was never answered: ${surprises}`);
  }

  const running = (async () => {
    while (wanted && rounds.length < MOST_ROUNDS) {
      const { id: reportId, mailTo } = await command(
        'POST',
        '/reports/auto-mail',
        autoMailFields({ name: 'Traffic' }),
      );
      const { name } = await command('PUT', `/reports/auto-mail/${reportId}`, {
        name: `Traffic ${rounds.length}`,
      });
      const { id: deliveryId } = await command('POST', `/reports/auto-mail/${reportId}/run`, {});
      rounds.push({ reportId, name, address: mailTo[0], deliveryId });
      if (slowness) await sleep(SLOW_PACE_MS, null, { signal: slowness.signal }).catch(() => {});
      else await sleep(PACE_MS);
    }
  })();

  return {
    rounds,
    surprises,
    /** Slows down while a test only waits for a lease or a start. A round begins as that ends. */
    async slowDuring(wait: () => Promise<unknown>) {
      slowness = new AbortController();
      await wait().finally(() => {
        slowness.abort();
        slowness = undefined;
      });
    },
    async stop() {
      wanted = false;
      await running;
    },
  };
}
