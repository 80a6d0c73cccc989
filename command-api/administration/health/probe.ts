import type { HealthStatus, HealthTile, ProbeResult } from '../../../contracts/administration.ts';
import { messageOf, Unavailable, withoutCredentials } from '../../../contracts/errors.ts';

export type Finding = Pick<ProbeResult, 'status' | 'message'>;

const LIMIT_SECONDS = 4;

export const healthy = (message: string): Finding => ({ status: 'healthy', message });
export const warning = (message: string): Finding => ({ status: 'warning', message });
export const failing = (message: string): Finding => ({ status: 'error', message });

function causeOf(error: unknown): string {
  const cause = error instanceof Unavailable && error.cause ? `: ${messageOf(error.cause)}` : '';
  return withoutCredentials(messageOf(error) + cause);
}

/** A look that throws, or takes too long, has found an error. */
export async function probe(
  tile: HealthTile,
  name: string,
  look: () => Promise<Finding>,
): Promise<ProbeResult> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<Finding>((resolve) => {
    const finding = failing(`No answer within ${LIMIT_SECONDS} s`);
    timer = setTimeout(resolve, LIMIT_SECONDS * 1000, finding);
  });
  const finding = await Promise.race([look().catch((error) => failing(causeOf(error))), overdue]);
  clearTimeout(timer);
  return { tile, name, ...finding };
}

export function worstOf(results: ProbeResult[]): HealthStatus {
  const found = new Set(results.map(({ status }) => status));
  if (found.has('error')) return 'error';
  return found.has('warning') ? 'warning' : 'healthy';
}
