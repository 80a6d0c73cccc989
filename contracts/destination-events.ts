import { z } from 'zod';
import { destinationType, testOutcome } from './destinations.ts';
import type { EventOf } from './envelope.ts';
import { changeOf, version } from './fields.ts';

/** The URL and all that signs in with it are in the vault, under `secretId`. A folder has neither. */
const definition = z.object({
  name: z.string(),
  type: destinationType,
  /** Of a folder, inside `EXPORT_DIR`. */
  path: z.string().nullable(),
  /** The fingerprint of an SFTP server, once an admin has confirmed it. */
  hostKey: z.string().nullable(),
  secretId: z.string().nullable(),
});
export type DestinationDefinition = z.infer<typeof definition>;

const about = { destinationId: z.string(), name: z.string() };

export const destinationEvents = {
  DestinationCreated: definition.extend(about),
  /** `replaced` names the fields in the vault that changed. */
  DestinationUpdated: z.object({
    ...about,
    version,
    ...changeOf(definition.omit({ type: true })),
    replaced: z.array(z.string()),
  }),
  DestinationDeleted: z.object(about),
};
export type DestinationEvent = EventOf<typeof destinationEvents>;

export const destinationTestEvents = {
  /** `unconfirmed`: the test only read an SFTP server's host key. `version` is the one tested. */
  DestinationTested: z.object({
    ...about,
    version,
    outcome: testOutcome,
    error: z.string().nullable(),
  }),
};
export type DestinationTestEvent = EventOf<typeof destinationTestEvents>;
