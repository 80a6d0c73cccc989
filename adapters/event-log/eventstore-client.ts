import { EventStoreDBClient } from '@eventstore/db-client';
import { messageOf } from '../../contracts/errors.ts';
import { urlOptions } from '../url-options.ts';

/** The private members of the client that we use. The tests fail if an upgrade changes them. */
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

/** How long the URL's own options ask us to wait for a server. 0 if they say nothing of it. */
export function patienceOf(url: string): number {
  const given = urlOptions(url);
  const discovery = ['maxDiscoverAttempts', 'discoveryInterval', 'gossipTimeout'].map(given);
  // The client's defaults stand in for those that are left out.
  const [attempts = 10, intervalMs = 100, gossipSeconds = 5] = discovery;
  const discoveryMs = discovery.some(Boolean)
    ? Number(attempts) * (Number(intervalMs) + Number(gossipSeconds) * 1000)
    : 0;
  return Math.max(Number(given('defaultDeadline')) || 0, discoveryMs || 0);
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
