import { randomUUID } from 'node:crypto';
import { identifierOf, type Message, ReadResp, UUID } from './protocol.ts';
import type { StoredEvent } from './store.ts';

const TICKS_PER_MILLISECOND = 10_000n;

export function eventResponse(event: StoredEvent): Message {
  const position = `${event.position}`;
  const recorded = new ReadResp.ReadEvent.RecordedEvent()
    .setId(new UUID().setString(event.id))
    .setStreamIdentifier(identifierOf(event.stream))
    .setStreamRevision(`${event.revision}`)
    .setCommitPosition(position)
    .setPreparePosition(position)
    // A test that tampers through SQL leaves text here, which protobuf would take for base64.
    .setData(Buffer.from(event.data))
    .setCustomMetadata(Buffer.from(event.metadata));
  recorded
    .getMetadataMap()
    .set('type', event.type)
    .set('content-type', event.contentType)
    .set('created', `${BigInt(event.created) * TICKS_PER_MILLISECOND}`);
  const read = new ReadResp.ReadEvent().setEvent(recorded).setCommitPosition(position);
  return new ReadResp().setEvent(read);
}

export function checkpointResponse(position: number): Message {
  return new ReadResp().setCheckpoint(
    new ReadResp.Checkpoint().setCommitPosition(`${position}`).setPreparePosition(`${position}`),
  );
}

export function confirmationResponse(): Message {
  const confirmation = new ReadResp.SubscriptionConfirmation().setSubscriptionId(randomUUID());
  return new ReadResp().setConfirmation(confirmation);
}

export function caughtUpResponse(): Message {
  return new ReadResp().setCaughtUp(new ReadResp.CaughtUp());
}

export function notFoundResponse(stream: string): Message {
  const notFound = new ReadResp.StreamNotFound().setStreamIdentifier(identifierOf(stream));
  return new ReadResp().setStreamNotFound(notFound);
}
