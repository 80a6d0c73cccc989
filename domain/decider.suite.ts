import { eventSchemas } from '../contracts/events.ts';
import { Refusal } from '../contracts/errors.ts';

export const AT = '2025-03-01T09:00:00.000Z';
export const ACTOR = { id: 'USR0001', username: 'ann' };

/**
 * A decider after some events. `when` gives the events of a command, each checked against its
 * schema as an append would, or `{ status, code, message }` if the command is refused.
 */
export function given(decider, ...events) {
  const state = events
    .map((event, revision) => ({ at: AT, actor: ACTOR, revision, ...event }))
    .reduce(decider.evolve, decider.initial);

  function when(command) {
    try {
      return decider
        .decide(command, state)
        .map(({ type, data }) => ({ type, data: eventSchemas[type].parse(data) }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, code: error.body.code, message: error.message };
    }
  }

  return { state, when, after: (command) => given(decider, ...events, ...when(command)) };
}

export const event = (type: string, data: object) => ({ type, data });
