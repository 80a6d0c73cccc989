/** The client's own generated gRPC definitions, which are CommonJS without named exports. */
import { createRequire } from 'node:module';
import { Metadata, type status, type StatusObject } from '@grpc/grpc-js';

const load = createRequire(import.meta.url);
const generated = (name: string) => load(`@eventstore/db-client/generated/${name}.js`);

export const { Empty, StreamIdentifier, UUID, ...shared } = generated('shared_pb');
export const { AppendResp, BatchAppendResp, ReadResp } = generated('streams_pb');
export const { SupportedMethod, SupportedMethods } = generated('serverfeatures_pb');
export const { Status } = generated('status_pb');
export const { StreamsService } = generated('streams_grpc_pb');
export const { ServerFeaturesService } = generated('serverfeatures_grpc_pb');
export const { Any } = createRequire(load.resolve('@eventstore/db-client'))(
  'google-protobuf/google/protobuf/any_pb.js',
);

/** A generated protobuf message. */
export type Message = any;

export function streamNameOf(message: Message): string {
  return Buffer.from(message.getStreamIdentifier().getStreamName_asU8()).toString();
}

export function identifierOf(stream: string): Message {
  return new StreamIdentifier().setStreamName(Buffer.from(stream));
}

/** An error that gRPC sends as the call's status. The client picks its error class by `trailers`. */
export function rpcError(
  code: status,
  text: string,
  trailers: Record<string, string> = {},
): Error & StatusObject {
  const metadata = new Metadata();
  for (const [name, value] of Object.entries(trailers)) metadata.set(name, value);
  return Object.assign(new Error(text), { code, details: text, metadata });
}
