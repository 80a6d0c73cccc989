import { type sendUnaryData, type ServerDuplexStream, status } from '@grpc/grpc-js';
import type { Readable } from 'node:stream';
import {
  Any,
  AppendResp,
  BatchAppendResp,
  Empty,
  shared,
  type Message,
  rpcError,
  Status,
  streamNameOf,
} from './protocol.ts';
import {
  type AppendOutcome,
  type Expected,
  NO_STREAM,
  type ProposedEvent,
  sizeOf,
} from './store.ts';

export type Write = (stream: string, expected: Expected, events: ProposedEvent[]) => AppendOutcome;

const MAX_APPEND_BYTES = 1024 * 1024;
const UUID_FORM = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** One call is one append: its options, and then its events. */
export function append(write: Write, call: Readable, answer: sendUnaryData<Message>): void {
  const requests: Message[] = [];
  call.on('data', (request) => requests.push(request));
  call.on('end', () => {
    if (requests.length === 0 || ('cancelled' in call && call.cancelled)) return;
    const options = requests[0].getOptions();
    const events = requests.slice(1).map((request) => proposedEvent(request.getProposedMessage()));
    if (hasBadId(events)) return answer(rpcError(status.UNKNOWN, 'An event id is not a UUID.'));
    if (isTooLarge(events)) {
      const trailers = {
        exception: 'maximum-append-size-exceeded',
        'maximum-append-size': `${MAX_APPEND_BYTES}`,
      };
      return answer(rpcError(status.INVALID_ARGUMENT, 'The append is too large.', trailers));
    }
    const expected = expectationOf(options, options.getRevision());
    const outcome = write(streamNameOf(options), expected, events);
    if (outcome.ok) {
      const result = success(AppendResp.Success, AppendResp.Position, outcome);
      return answer(null, new AppendResp().setSuccess(result));
    }
    const wrong = conflict(AppendResp.WrongExpectedVersion, expected, outcome.revision);
    if (outcome.revision >= 0) wrong.setCurrentRevision(`${outcome.revision}`);
    if (typeof expected === 'number' && expected >= 0) wrong.setExpectedRevision(`${expected}`);
    answer(null, new AppendResp().setWrongExpectedVersion(wrong));
  });
}

/** One long call carries many appends, each in one or more parts with the same correlation id. */
export function batchAppend(write: Write, call: ServerDuplexStream<Message, Message>): void {
  const unfinished = new Map<string, { options: Message; events: ProposedEvent[] }>();
  call.on('end', () => call.end());
  call.on('data', (request: Message) => {
    const id = request.getCorrelationId();
    const batch = unfinished.get(id.getString()) ?? { options: request.getOptions(), events: [] };
    batch.events = batch.events.concat(request.getProposedMessagesList().map(proposedEvent));
    if (!request.getIsFinal()) return void unfinished.set(id.getString(), batch);
    unfinished.delete(id.getString());
    const response = batchResponse(write, batch.options, batch.events);
    call.write(
      response.setCorrelationId(id).setStreamIdentifier(batch.options.getStreamIdentifier()),
    );
  });
}

function batchResponse(write: Write, options: Message, events: ProposedEvent[]): Message {
  if (options.hasDeadline() && options.getDeadline().toDate() <= new Date()) {
    return batchError(status.DEADLINE_EXCEEDED, 'Timeout', new shared.Timeout());
  }
  if (hasBadId(events)) {
    return batchError(status.INVALID_ARGUMENT, 'BadRequest', new shared.BadRequest());
  }
  if (isTooLarge(events)) {
    const limit = new shared.MaximumAppendSizeExceeded().setMaxappendsize(MAX_APPEND_BYTES);
    return batchError(status.INVALID_ARGUMENT, 'MaximumAppendSizeExceeded', limit);
  }
  const expected = expectationOf(options, options.getStreamPosition());
  const outcome = write(streamNameOf(options), expected, events);
  if (outcome.ok) {
    const result = success(BatchAppendResp.Success, shared.AllStreamPosition, outcome);
    return new BatchAppendResp().setSuccess(result);
  }
  const wrong = conflict(shared.WrongExpectedVersion, expected, outcome.revision);
  if (outcome.revision >= 0) wrong.setCurrentStreamRevision(`${outcome.revision}`);
  if (typeof expected === 'number' && expected >= 0) wrong.setExpectedStreamPosition(`${expected}`);
  return batchError(status.ALREADY_EXISTS, 'WrongExpectedVersion', wrong);
}

function batchError(code: status, name: string, detail: Message): Message {
  const packed = new Any();
  packed.pack(detail.serializeBinary(), `event_store.client.${name}`);
  return new BatchAppendResp().setError(
    new Status().setCode(code).setMessage(name).setDetails(packed),
  );
}

function success(Success: Message, Position: Message, at: { revision: number; position: number }) {
  const position = `${at.position}`;
  const result = new Success();
  result.setPosition(new Position().setCommitPosition(position).setPreparePosition(position));
  if (at.revision === NO_STREAM) return result.setNoStream(new Empty());
  return result.setCurrentRevision(`${at.revision}`);
}

/** Fills in what both kinds of append say alike. They name the numeric fields differently. */
function conflict(Conflict: Message, expected: Expected, current: number): Message {
  const wrong = new Conflict();
  if (current === NO_STREAM) wrong.setCurrentNoStream(new Empty());
  if (expected === NO_STREAM) wrong.setExpectedNoStream(new Empty());
  if (expected === 'any') wrong.setExpectedAny(new Empty());
  if (expected === 'exists') wrong.setExpectedStreamExists(new Empty());
  return wrong;
}

function expectationOf(options: Message, revision: string): Expected {
  if (options.hasAny()) return 'any';
  if (options.hasStreamExists()) return 'exists';
  return options.hasNoStream() ? NO_STREAM : Number(revision);
}

function proposedEvent(message: Message): ProposedEvent {
  return {
    id: message.getId().getString().toLowerCase(),
    type: message.getMetadataMap().get('type'),
    contentType: message.getMetadataMap().get('content-type'),
    data: Buffer.from(message.getData_asU8()),
    metadata: Buffer.from(message.getCustomMetadata_asU8()),
  };
}

function hasBadId(events: ProposedEvent[]): boolean {
  return events.some((event) => !UUID_FORM.test(event.id));
}

function isTooLarge(events: ProposedEvent[]): boolean {
  return events.reduce((sum, event) => sum + sizeOf(event), 0) > MAX_APPEND_BYTES;
}
