const TURN_MS = 5;

/** Lets other requests in during a long piece of work. */
export interface Pace {
  isDue(): boolean;
  pause(): Promise<void>;
}

export function newPace(): Pace {
  let turnEnds = performance.now() + TURN_MS;
  return {
    isDue: () => performance.now() > turnEnds,
    async pause() {
      await new Promise(setImmediate);
      turnEnds = performance.now() + TURN_MS;
    },
  };
}
