import type { HealthStatus, HealthTile, ProbeResult } from '../../../contracts/administration.ts';
import { messageWithCause, withoutCredentials } from '../../../contracts/errors.ts';

export type Finding = Pick<ProbeResult, 'status' | 'message'>;

const LIMIT_SECONDS = 4;

export const healthy = (message: string): Finding => ({ status: 'healthy', message });
export const warning = (message: string): Finding => ({ status: 'warning', message });
export const failing = (message: string): Finding => ({ status: 'error', message });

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
  const found = look().catch((error) => failing(withoutCredentials(messageWithCause(error))));
  const finding = await Promise.race([found, overdue]);
  clearTimeout(timer);
  return { tile, name, ...finding };
}

export function worstOf(results: ProbeResult[]): HealthStatus {
  const found = new Set(results.map(({ status }) => status));
  if (found.has('error')) return 'error';
  return found.has('warning') ? 'warning' : 'healthy';
}
