import { ANONYMOUS, SYSTEM } from '../../../contracts/envelope.ts';
import type { EventType, RecordedEvent } from '../../../contracts/events.ts';
import { accountSentences } from './accounts.ts';
import { activitySentences } from './activity.ts';
import { definitionSentences } from './definitions.ts';
import type { Entry, Sentences } from './entry.ts';
import { runSentences } from './runs.ts';
import { systemSentences } from './system.ts';

const SENTENCES: Sentences<EventType> = {
  ...accountSentences,
  ...activitySentences,
  ...definitionSentences,
  ...runSentences,
  ...systemSentences,
};

const NOT_PEOPLE = new Map([
  [SYSTEM.id, 'The system'],
  [ANONYMOUS.id, 'Someone not signed in'],
]);

export function entryOf(event: RecordedEvent): Entry | undefined {
  const sentence = SENTENCES[event.type] as ((event: RecordedEvent, who: string) => Entry) | null;
  return sentence?.(event, NOT_PEOPLE.get(event.actor.id) ?? event.actor.username);
}
