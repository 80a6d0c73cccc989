import { z } from 'zod';
import { messageOf } from '../../contracts/errors.ts';
import { isLoopback } from './loopback.ts';

const TIME_LIMIT_MS = 15_000;
/** A token is renewed this long before it expires, so that it cannot expire during a send. */
const EARLY_MS = 60_000;

export interface OAuth2Settings {
  tokenUrl: string;
  clientId: string;
  clientSecret?: string;
  /**
   * With a refresh token, access tokens are requested in a user's name. Without one, they are
   * requested with the client's own credentials.
   */
  refreshToken?: string;
  /** Microsoft 365 needs `https://outlook.office365.com/.default` with client credentials. */
  scope?: string;
  /** The mailbox to sign in as. The user in the SMTP URL by default. */
  user?: string;
}

export interface TokenSource {
  get(): Promise<string>;
  /** Drops the current token, which the mail server has refused. */
  forget(): void;
}

const tokenAnswer = z.object({
  access_token: z.string().optional(),
  expires_in: z.coerce.number().default(600),
  refresh_token: z.string().optional(),
  error: z.string().optional(),
  error_description: z.string().optional(),
});

type Granted = z.infer<typeof tokenAnswer> & { access_token: string };

/** One access token for all of a pool's connections. */
export function tokenSource(settings: OAuth2Settings): TokenSource {
  const url = URL.canParse(settings.tokenUrl) ? new URL(settings.tokenUrl) : null;
  if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)))) {
    throw new Error('The OAuth2 token URL must start with https://');
  }
  let { refreshToken } = settings;
  let current: { token: string; until: number } | null = null;
  let renewal: Promise<string> | null = null;

  async function renew(): Promise<string> {
    const answer = await requestToken({ ...settings, refreshToken });
    // Microsoft hands out a new refresh token with each use.
    if (refreshToken) refreshToken = answer.refresh_token ?? refreshToken;
    const until = Date.now() + answer.expires_in * 1000 - EARLY_MS;
    current = { token: answer.access_token, until };
    return current.token;
  }

  return {
    async get() {
      if (current && current.until > Date.now()) return current.token;
      renewal ??= renew().finally(() => (renewal = null));
      return renewal;
    },
    forget() {
      current = null;
    },
  };
}

async function requestToken(settings: OAuth2Settings): Promise<Granted> {
  const { tokenUrl, clientId, clientSecret, refreshToken, scope } = settings;
  const body = new URLSearchParams({
    grant_type: refreshToken ? 'refresh_token' : 'client_credentials',
    client_id: clientId,
    ...(clientSecret && { client_secret: clientSecret }),
    ...(refreshToken && { refresh_token: refreshToken }),
    ...(scope && { scope }),
  });
  const response = await fetch(tokenUrl, {
    method: 'POST',
    body,
    // A redirect could carry the secret to another host.
    redirect: 'error',
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).catch((error: Error) => {
    throw new Error(`The OAuth2 token server is unreachable: ${messageOf(error.cause ?? error)}`);
  });
  const answer = tokenAnswer.safeParse(await response.json().catch(() => null)).data;
  if (!response.ok || !answer?.access_token) {
    const reason = answer?.error_description ?? answer?.error ?? `HTTP ${response.status}`;
    throw new Error(`The OAuth2 token server gave no token: ${reason}`);
  }
  return { ...answer, access_token: answer.access_token };
}
