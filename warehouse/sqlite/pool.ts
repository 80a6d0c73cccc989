import { startReader, type Reader } from './reader.ts';

const IDLE_MS = 5000;

export interface ReaderPool {
  take(): Reader;
  giveBack(reader: Reader): void;
  close(): Promise<void>;
}

/** Reuses child processes through a burst of reports. Callers bound how many run at once. */
export function createReaderPool(): ReaderPool {
  const idle = new Map<Reader, NodeJS.Timeout>();

  function withdraw(reader: Reader): Reader {
    clearTimeout(idle.get(reader));
    idle.delete(reader);
    reader.setIdle(false);
    return reader;
  }

  return {
    take() {
      // Taking the latest lets the others run out their idle time.
      const reader = [...idle.keys()].findLast((candidate) => candidate.isAlive());
      return reader ? withdraw(reader) : startReader();
    },
    giveBack(reader) {
      reader.setIdle(true);
      idle.set(reader, setTimeout(() => void withdraw(reader).kill(), IDLE_MS).unref());
    },
    async close() {
      await Promise.all([...idle.keys()].map((reader) => withdraw(reader).kill()));
    },
  };
}
