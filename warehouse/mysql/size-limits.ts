import type { Socket } from 'node:net';
import type { Connection } from 'mysql2';
import { catalogCounter } from '../catalog-limit.ts';
import type { TargetColumn } from '../load/session.ts';
import { backtickName } from '../names.ts';
import { MAX_REASON_LENGTH } from '../shorten.ts';

/**
 * Whether mysql2 refused a packet, by its header, as larger than `maxAllowedPacket`. The server has
 * an error of the same name for what we send, which comes with a SQLSTATE.
 */
export function isOversized(error: unknown): boolean {
  const { code, sqlState } = Object(error) as { code?: string; sqlState?: string };
  return code === 'ER_NET_PACKET_TOO_LARGE' && sqlState === undefined;
}

/** Fails the connection, and its query, once the server has sent more than a catalog may take. */
export function limitToCatalogSize(connection: Connection): void {
  const { stream } = connection as Connection & { stream: Socket };
  const count = catalogCounter();
  stream.on('data', (piece: Buffer) => {
    try {
      count(piece.length);
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
}

/** Selects no more of a column than a sample shows. */
export function sampleSql({ name, declaredType }: TargetColumn): string {
  const isLong = /^(\w*(text|blob)|json)\b/i.test(declaredType);
  return isLong ? `left(${backtickName(name)}, ${MAX_REASON_LENGTH + 1})` : backtickName(name);
}
