// A destination's URL can itself be a secret, or hold one.
import { type DestinationType, isChat } from './destinations.ts';

/** The scheme, the host and the port: whoever a secret would be sent to. `null` if it is no URL. */
export function hostOf(url: string): string | null {
  if (!URL.canParse(url)) return null;
  const { protocol, host } = new URL(url);
  return `${protocol}//${host.toLowerCase().replace(protocol === 'sftp:' ? /:22$/ : /$/, '')}`;
}

/** A part of a path that is too plain to be a token, such as `hooks`, `month-end` or `v2`. */
const PLAIN_WORDS = /^(?:|v\d|[a-z]{1,12}(?:[-_.][a-z]{1,12})?)$/;

/** The URL as admins are shown it, with `…` in place of all that may be a token. */
export function shownUrl(type: DestinationType, url: string): string {
  const { pathname, search, hash } = new URL(url);
  const host = hostOf(url);
  if (isChat(type)) return `${host}/…`;
  const rest = search || hash ? '?…' : '';
  if (type !== 'webhook') return url.replace(/[?#].*/s, rest);

  const parts = pathname.split('/');
  const firstHidden = parts.findIndex((part) => !PLAIN_WORDS.test(part));
  if (firstHidden >= 0) return `${host}${parts.slice(0, firstHidden).join('/')}/…`;
  return `${host}${pathname}${rest}`;
}
