// A file is written under a name of its own and then renamed, so a cut attempt leaves one behind.
import { createHash, randomBytes } from 'node:crypto';

/** No writer is silent for this long, and no server's clock is this far out. */
const ABANDONED_AFTER_MS = 24 * 3_600_000;

const UNFINISHED = /^\.almanac-([0-9a-f]{16})-[0-9a-f]{16}\.tmp$/;

/** Hidden, without the file's own name or extension, and never the same for two writers. */
export function unfinishedName(messageId: string): string {
  return `.almanac-${markOf(messageId)}-${randomBytes(8).toString('hex')}.tmp`;
}

export function isUnfinished(name: string): boolean {
  return UNFINISHED.test(name);
}

export interface Leftover {
  name: string;
  modifiedMs: number;
}

export interface LitteredFolder {
  /** Its unfinished files. */
  list(): Promise<Leftover[]>;
  remove(name: string): Promise<void>;
}

/**
 * Gives a function that removes what earlier attempts at a message left, and whatever was abandoned.
 * Another message's recent file may still be being written, and stays. The folder is listed once.
 */
export function sweeper(): (folder: LitteredFolder, messageId: string) => Promise<void> {
  let leftovers: Leftover[] | undefined;
  return async (folder, messageId) => {
    leftovers ??= await folder.list();
    const mark = markOf(messageId);
    const isDead = ({ name, modifiedMs }: Leftover): boolean =>
      UNFINISHED.exec(name)?.[1] === mark || Date.now() - modifiedMs > ABANDONED_AFTER_MS;
    const dead = new Set(leftovers.filter(isDead));
    leftovers = leftovers.filter((leftover) => !dead.has(leftover));
    for (const { name } of dead) await folder.remove(name);
  };
}

function markOf(messageId: string): string {
  return createHash('sha256').update(messageId).digest('hex').slice(0, 16);
}
