import { Refusal } from '../../contracts/errors.ts';
import { appendBytes, MAX_APPEND_BYTES, RevisionConflict, type NewEvent } from './port.ts';

/** Every store refuses the same appends, so that any log can be restored onto any other. */
export function checkAppend(stream: string, events: NewEvent[]): void {
  if (events.length === 0) throw new Error(`An append to ${stream} holds no events`);
  if (stream === '' || stream.startsWith('$') || events.some(({ type }) => type.startsWith('$'))) {
    throw new Error(`Names that are empty or start with $ are the store's own (stream ${stream})`);
  }
  const bytes = events.reduce((sum, event) => sum + appendBytes(event), 0);
  if (bytes > MAX_APPEND_BYTES) {
    throw new Refusal(413, 'too_large', 'This change is too large to record: the limit is 1 MB');
  }
}

export function staleRevision(stream: string, expected: number): RevisionConflict {
  return new RevisionConflict(`Stream ${stream} is not at revision ${expected}`);
}
