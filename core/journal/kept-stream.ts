import type { DomainEvent } from '../../contracts/events.ts';
import type { Fold } from '../../domain/decider.ts';
import type { Journal } from './journal.ts';
import type { Stream } from './stream.ts';

/** Gives a small stream that stays folded in memory, so that each read fetches only what is new. */
export function keptStream<State, Event extends DomainEvent>(
  name: string,
  fold: Fold<State, Event>,
): (core: { journal: Journal }) => Stream<State, Event> {
  const opened = new WeakMap<Journal, Stream<State, Event>>();
  return ({ journal }) => {
    const stream = opened.get(journal) ?? journal.open(name, fold);
    opened.set(journal, stream);
    return stream;
  };
}
