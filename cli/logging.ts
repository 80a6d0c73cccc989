import { randomUUID } from 'node:crypto';
import { destination, type DestinationStream, type Logger, pino, stdTimeFunctions } from 'pino';
import type { LogEntry, StateStore } from '../adapters/state-store/port.ts';
import { withoutCredentials } from '../contracts/errors.ts';

const MAX_WAITING = 5000;

export interface Logging {
  logger: Logger;
  /** Copies the lines since the last call to the state store, where the log viewer finds them. */
  flush(state: StateStore): Promise<void>;
}

/** Only these fields: an error's others may hold a request's body or a connection's options. */
function describe(error: unknown, depth = 0): unknown {
  if (!(error instanceof Error)) return error === undefined ? undefined : String(error);
  const { name, message, stack, cause } = error;
  return {
    name,
    message,
    stack: depth === 0 ? stack : undefined,
    cause: depth < 3 ? describe(cause, depth + 1) : undefined,
  };
}

/** The log goes there, because standard output is for what a command prints. */
function standardError(): DestinationStream {
  const stream = destination({ dest: 2, sync: true });
  // A full disk or a closed pipe must not take the server down.
  return stream.on('error', () => {});
}

function entryOf(line: string, role: string): LogEntry {
  const { time, level, role: _role, msg: message, requestId = null, ...rest } = JSON.parse(line);
  return { id: randomUUID(), time, level, role, message, requestId, context: JSON.stringify(rest) };
}

/** Writes JSON lines to `output`. */
export function createLogging(
  role: string,
  level: LogEntry['level'],
  output: DestinationStream = standardError(),
): Logging {
  let waiting: string[] = [];

  function write(raw: string): void {
    const line = withoutCredentials(raw);
    output.write(line);
    if (waiting.length < MAX_WAITING) waiting.push(line);
  }

  const logger = pino(
    {
      level,
      base: { role, pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describe },
    },
    { write },
  );

  return {
    logger,
    async flush(state) {
      const lines = waiting;
      if (lines.length === 0) return;
      waiting = [];
      try {
        await state.appendLogs(lines.map((line) => entryOf(line, role)));
      } catch (error) {
        waiting = [...lines, ...waiting].slice(0, MAX_WAITING);
        throw error;
      }
    },
  };
}
