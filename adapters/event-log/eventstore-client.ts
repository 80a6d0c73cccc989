import { EventStoreDBClient } from '@eventstore/db-client';
import { messageOf } from '../../contracts/errors.ts';

/** What the client keeps to itself, and we have to reach. The tests show when that changes. */
interface Internals {
  supports(): Promise<boolean>;
  handleError(...failure: unknown[]): Promise<void>;
  readonly throwOnAppendFailure: boolean;
}

/** TLS and credentials are options of the URL: `esdb://user:password@host?tlsCAFile=ca.pem`. */
export function createClient(url: string): EventStoreDBClient {
  const client = fromUrl(url);
  const internals = client as unknown as Internals;
  if (!internals.throwOnAppendFailure) {
    throw new Error('The EventStoreDB URL must not turn throwOnAppendFailure off');
  }
  // Denying every optional feature makes the client use Append and not BatchAppend, which ignores
  // deadlines and, when its stream breaks, can throw where no caller can catch it.
  internals.supports = async () => false;
  // The client never awaits this, so a failed rediscovery of a cluster would end the process. The
  // call that failed reports its own error.
  const { handleError } = internals;
  internals.handleError = (...failure) => handleError(...failure).catch(() => {});
  return client;
}

function fromUrl(url: string): EventStoreDBClient {
  try {
    return EventStoreDBClient.connectionString(url);
  } catch (error) {
    const aboutFiles = /^(Failed to load|userCertFile)/.test(messageOf(error));
    const reason = aboutFiles ? messageOf(error) : 'It must look like esdb://host:2113?tls=false';
    // eslint-disable-next-line preserve-caught-error -- a parse error quotes the URL and its password
    throw new Error(`The EventStoreDB URL is not valid. ${reason}`);
  }
}
