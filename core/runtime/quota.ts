/** Gives back what was taken. A second call does nothing. */
export type Release = () => void;

/**
 * A bounded amount of something, such as bytes or running queries, that holders share. More than a
 * share counts as a whole share, so that it can be had at all, and leaves the others their part.
 */
export interface Quota {
  /** Takes the amount if it fits now. */
  takeNow(holder: string, amount: number): Release | null;
  /** Waits until the amount fits. Gives `null` if `signal` aborts first. */
  take(holder: string, amount: number, signal: AbortSignal): Promise<Release | null>;
  /** Counts what is held already, whether it fits or not. */
  count(holder: string, amount: number): Release;
  /** How many have been let in after a wait. While it grows, the queue is moving. */
  admitted(): number;
}

interface Waiter {
  amount: number;
  admit(): void;
}

/** Each holder is served in order. What comes free goes first to the holder that has least. */
export function createQuota({ total, share }: { total: number; share: number }): Quota {
  const held = new Map<string, number>();
  const waiting = new Map<string, Set<Waiter>>();
  let used = 0;
  let admitted = 0;

  const heldBy = (holder: string): number => held.get(holder) ?? 0;

  function fits(holder: string, amount: number): boolean {
    const counted = Math.min(amount, share);
    return used + counted <= total && heldBy(holder) + counted <= share;
  }

  function add(holder: string, amount: number): void {
    used += amount;
    held.set(holder, heldBy(holder) + amount);
    if (heldBy(holder) === 0) held.delete(holder);
  }

  function nextWaiter(): Waiter | undefined {
    const holders = [...waiting].sort(([one], [other]) => heldBy(one) - heldBy(other));
    for (const [holder, [first]] of holders) {
      if (first && fits(holder, first.amount)) return first;
    }
    return undefined;
  }

  function admitWaiters(): void {
    for (let next = nextWaiter(); next; next = nextWaiter()) {
      admitted += 1;
      next.admit();
    }
  }

  function count(holder: string, amount: number): Release {
    let owed = Math.min(amount, share);
    add(holder, owed);
    return () => {
      add(holder, -owed);
      owed = 0;
      admitWaiters();
    };
  }

  function takeNow(holder: string, amount: number): Release | null {
    return fits(holder, amount) ? count(holder, amount) : null;
  }

  function wait(holder: string, amount: number, signal: AbortSignal): Promise<Release | null> {
    return new Promise((resolve) => {
      const queue = waiting.get(holder) ?? new Set();
      const waiter = { amount, admit: () => leave(count(holder, amount)) };
      waiting.set(holder, queue.add(waiter));
      signal.addEventListener('abort', giveUp);

      function leave(release: Release | null): void {
        signal.removeEventListener('abort', giveUp);
        queue.delete(waiter);
        if (queue.size === 0) waiting.delete(holder);
        resolve(release);
      }

      function giveUp(): void {
        leave(null);
        admitWaiters();
      }
    });
  }

  return {
    count,
    takeNow,
    admitted: () => admitted,
    async take(holder, amount, signal) {
      if (signal.aborted) return null;
      const release = waiting.has(holder) ? null : takeNow(holder, amount);
      return release ?? wait(holder, amount, signal);
    },
  };
}
