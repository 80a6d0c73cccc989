import type { Position } from '../../adapters/event-log/port.ts';
import type { Changed, Condition, Generation } from '../../adapters/read-store/port.ts';
import type { Projection } from './projection.ts';

/**
 * A count that follows its collection. A checkpoint covers the writes before it, so a record that
 * differs from what was counted at a checkpoint has a later position. Only those are read again.
 */
export interface Tally {
  /** How many ids it keeps in memory. */
  held(): number;
  /**
   * The count now, or `null` if so much has changed that counting afresh is quicker. Read the
   * checkpoint before the call, and make one call at a time.
   */
  update(checkpoint: Position): Promise<number | null>;
}

export interface Question {
  generation: Generation;
  projection: Projection;
  where: Condition[];
}

const MOST_CHANGES = 5000;

async function changesAfter(question: Question, after: Position): Promise<Changed[] | null> {
  const { generation, projection, where } = question;
  const changes = await generation.changed(projection.name, { after, where, limit: MOST_CHANGES });
  return changes.length < MOST_CHANGES ? changes : null;
}

/** Keeps the matching ids, since a changed record may or may not have been counted before. */
async function idTally(question: Question, after: Position): Promise<Tally> {
  const ids = new Set(await question.generation.ids(question.projection.name, question.where));
  return {
    held: () => ids.size,
    async update(checkpoint) {
      const changes = await changesAfter(question, after);
      if (!changes) return null;
      for (const { id, matches } of changes) ids[matches ? 'add' : 'delete'](id);
      if (checkpoint > after) after = checkpoint;
      return ids.size;
    },
  };
}

/** Records that never change need only a number: that of the matches up to a checkpoint. */
async function appendTally(question: Question, after: Position): Promise<Tally | null> {
  const later = async (): Promise<Changed[] | undefined> =>
    (await changesAfter(question, after))?.filter(({ matches }) => matches);

  const before = await later();
  const total = await question.generation.count(question.projection.name, question.where);
  // A match that arrived during the count may be in it or not.
  if (!before || before.length !== (await later())?.length) return null;
  let settled = total - before.length;
  return {
    held: () => 0,
    async update(checkpoint) {
      const added = await later();
      if (!added) return null;
      const count = settled + added.length;
      settled += added.filter(({ position }) => position <= checkpoint).length;
      if (checkpoint > after) after = checkpoint;
      return count;
    },
  };
}

/** Gives `null` if the collection is changing too fast to start one. */
export function startTally(question: Question, checkpoint: Position): Promise<Tally | null> {
  return (question.projection.appendOnly ? appendTally : idTally)(question, checkpoint);
}
