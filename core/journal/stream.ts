import type { Recorded } from '../../contracts/envelope.ts';
import type { DomainEvent } from '../../contracts/events.ts';
import type { Decider, Fold } from '../../domain/decider.ts';
import { type Cause, keyReused, noteWritten } from './cause.ts';
import { EMPTY, type Tip } from './envelope.ts';
import type { TypedLog } from './typed-log.ts';

/** What a process knows of one stream. */
export interface Folded<State> {
  state: State;
  tip: Tip;
  /** Where each command that came with an `Idempotency-Key` wrote first, oldest first. */
  commands: Map<string, { revision: number; at: string }>;
}

/**
 * A command, or a function that makes it. The function is called once, and not at all for a repeat.
 * It is the place for what a repeat must neither do again nor trip over: a check against another
 * stream, hashing a password, creating a table.
 */
export type Prepared<Command> = Command | (() => Command | Promise<Command>);

export interface Outcome<State, Event> {
  state: State;
  /** What the command appended: now, or the first time if it is `repeated`. */
  events: Recorded<Event>[];
  repeated: boolean;
}

/** One stream, folded in memory. Each later read fetches only the events that are new. */
export interface Stream<State, Event> {
  /** As it was last read or written. */
  known: Folded<State>;
  refresh(): Promise<State>;
  /**
   * Loads, decides and appends. It starts over if another writer came between, and gives a repeated
   * command the events of its first time. Every command of the product goes through here.
   */
  execute<Command>(
    decider: Decider<Command, State, Event>,
    command: NoInfer<Prepared<Command>>,
    cause: Cause,
  ): Promise<Outcome<State, Event>>;
}

export interface StreamOptions<State> {
  /** A snapshot to start from. */
  from?: Folded<State>;
  /** No other writer is expected, so a command reads the stream only after a conflict. */
  soleWriter?: boolean;
}

const EVENTS_PER_READ = 5000;
/**
 * A command's events are appended whole, in at most 1 MiB. Only the revocations that follow a deletion
 * have no bound. They are cut into appends of this many, and a sweep finishes what a crash left.
 */
const EVENTS_PER_APPEND = 200;

function isFunction<Command>(
  command: Prepared<Command>,
): command is () => Command | Promise<Command> {
  return typeof command === 'function';
}

export function openStream<State, Event extends DomainEvent>(
  log: TypedLog,
  name: string,
  fold: Fold<State, Event>,
  { from, soleWriter = false }: StreamOptions<State> = {},
): Stream<State, Event> {
  const known: Folded<State> = from ?? { state: fold.initial, tip: EMPTY, commands: new Map() };

  function apply(events: Recorded<Event>[]): void {
    for (const event of events) {
      const { revision, hash, at, commandId, digest } = event;
      // Requests read a shared stream side by side, so another may have applied this event.
      if (revision <= known.tip.revision) continue;
      known.state = fold.evolve(known.state, event);
      known.tip = { revision, hash, at };
      if (digest && !known.commands.has(commandId)) known.commands.set(commandId, { revision, at });
    }
  }

  async function refresh(): Promise<State> {
    for (;;) {
      const range = { from: known.tip.revision + 1, limit: EVENTS_PER_READ };
      const events = await log.read<Event>(name, range);
      apply(events);
      if (events.length < EVENTS_PER_READ) return known.state;
    }
  }

  /** The outcome of this very command, if it came before. Refuses its key with another body. */
  async function earlierOutcome(cause: Cause): Promise<Outcome<State, Event> | null> {
    const first = cause.digest === undefined ? undefined : known.commands.get(cause.commandId);
    if (!first) return null;
    const read = await log.read<Event>(name, { from: first.revision, limit: EVENTS_PER_APPEND });
    const events = read.filter(({ commandId }) => commandId === cause.commandId);
    if (events.some(({ digest }) => digest !== cause.digest)) throw keyReused();
    for (const { position } of events) noteWritten(cause, position);
    return { state: known.state, events, repeated: true };
  }

  async function append(decided: Event[], tip: Tip, cause: Cause): Promise<Outcome<State, Event>> {
    const events: Recorded<Event>[] = [];
    const most = decided.at(-1)?.type === 'AccessRevoked' ? EVENTS_PER_APPEND : Infinity;
    while (events.length < decided.length) {
      const next = decided.slice(events.length, events.length + most);
      events.push(...(await log.append(name, events.at(-1) ?? tip, next, cause)));
    }
    apply(events);
    return { state: known.state, events, repeated: false };
  }

  async function execute<Command>(
    decider: Decider<Command, State, Event>,
    prepared: Prepared<Command>,
    cause: Cause,
  ): Promise<Outcome<State, Event>> {
    if (isFunction(prepared) && cause.digest !== undefined) {
      await refresh();
      const earlier = await earlierOutcome(cause);
      if (earlier) return earlier;
    }
    // Preparing may take long, so it happens before this command's turn at the stream.
    const command = isFunction(prepared) ? await prepared() : prepared;
    return log.retryOnConflict(name, async (isRetry) => {
      if (isRetry || !soleWriter) await refresh();
      const { state, tip } = known;
      return (await earlierOutcome(cause)) ?? append(decider.decide(command, state), tip, cause);
    });
  }

  return {
    known,
    refresh,
    execute: (decider, prepared, cause) =>
      log.afterEarlierTries(cause, () => execute(decider, prepared, cause)),
  };
}
