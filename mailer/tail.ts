import type { Recorded } from '../contracts/envelope.ts';
import type { DomainEvent } from '../contracts/events.ts';
import { EMPTY, type Tip } from '../core/journal/envelope.ts';
import type { Fold, Journal } from '../core/journal/journal.ts';

/** A stream's folded state, kept up by reading only its new events. A burst looks 500 times. */
export interface Tail<State, Event> {
  state: State;
  tip: Tip;
  apply(events: Recorded<Event>[]): void;
  refresh(): Promise<State>;
}

export function tailOf<State, Event extends DomainEvent>(
  journal: Journal,
  stream: string,
  fold: Fold<State, Event>,
): Tail<State, Event> {
  const tail: Tail<State, Event> = {
    state: fold.initial,
    tip: EMPTY,
    apply(events) {
      tail.state = events.reduce(fold.evolve, tail.state);
      tail.tip = events.at(-1) ?? tail.tip;
    },
    async refresh() {
      tail.apply(await journal.read<Event>(stream, { from: tail.tip.revision + 1 }));
      return tail.state;
    },
  };
  return tail;
}
