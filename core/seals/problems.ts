import type { Verification } from '../../contracts/audit.ts';

export const problemMessages = {
  altered: 'The hash does not match: the event was edited, moved or inserted',
  otherKey: 'The event is not signed with this SECRET_KEY: it was altered, or the key is wrong',
  gap: (last: number): string =>
    `The stream lacks its events from here to revision ${last}: they were removed or moved`,
  outOfOrder: 'The event stands after a later one of its stream: it was moved or inserted',
  streamRemoved: 'The whole stream was removed: a seal covers it',
  cutOff: (last: number): string =>
    `The end of the stream was cut off: a seal covers it up to revision ${last}`,
  replaced: 'The event is not the one that was sealed: the stream was cut off and written again',
  lost: 'The event was removed: the read models have seen it, and the log does not hold it',
  lostSeal: (number: number): string =>
    `Seal ${number} was removed or replaced: the state store remembers it`,
  unknownDigest:
    'No seal has this digest: the log was cut off before it, its seals were removed, or the digest is not from this log',
  inherited: 'The history from before this restore under a new key has been changed since',
  noInstallation: 'The first event of the log is missing',
};

const MAX_PROBLEMS = 1000;

export interface Problems {
  /** Keeps the first that is found at a place. */
  add(stream: string, revision: number, message: string): void;
  list(): Verification['problems'];
}

/** One fault can spoil every later event of its stream, so neighbours are told as one. */
export function collectProblems(): Problems {
  const runs: { stream: string; revision: number; last: number; message: string }[] = [];
  return {
    add(stream, revision, message) {
      const ofStream = runs.filter((run) => run.stream === stream);
      if (ofStream.some((run) => run.revision <= revision && revision <= run.last)) return;
      const run = ofStream.find((each) => each.last === revision - 1 && each.message === message);
      if (run) run.last = revision;
      else if (runs.length < MAX_PROBLEMS) runs.push({ stream, revision, last: revision, message });
    },
    list: () =>
      runs.map(({ stream, revision, last, message }) => ({
        stream,
        revision,
        message: last > revision ? `${message}. The same holds up to revision ${last}` : message,
      })),
  };
}
