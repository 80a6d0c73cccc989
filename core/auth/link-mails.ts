import { randomUUID } from 'node:crypto';
import type { Account } from '../../domain/accounts.ts';
import type { Core } from '../core.ts';
import { type ResetLink, resetLinkOf } from './reset-links.ts';

/** The queue of mails with a password link, by account: a new request replaces one that waits. */
const QUEUE = 'link-mails';
const DECOY = 'link-mail-decoy';

type Stores = Pick<Core, 'state'>;

/** It holds no token. That is derived from `id` and `SECRET_KEY` when the mail is sent. */
export interface LinkMail {
  id: string;
  link: ResetLink;
  requestedAt: number;
}

/** Without an account it makes a write that nothing reads, so as to take as long and fail alike. */
export async function queueLinkMail(
  { state, clock }: Pick<Core, 'state' | 'clock'>,
  account: Account | null,
): Promise<void> {
  const mail = {
    id: randomUUID(),
    link: account && resetLinkOf(account),
    requestedAt: clock.now(),
  };
  await state.set(account ? QUEUE : DECOY, account?.id ?? '', mail);
}

export async function* waitingLinkMails({ state }: Stores): AsyncGenerator<LinkMail> {
  for await (const { value } of state.entries<LinkMail>(QUEUE)) yield value;
}

export async function isWaiting({ state }: Stores, { id, link }: LinkMail): Promise<boolean> {
  return (await state.get<LinkMail>(QUEUE, link.id))?.id === id;
}

/** Leaves alone a later request that has taken the mail's place. */
export async function removeLinkMail(stores: Stores, mail: LinkMail): Promise<void> {
  if (!(await isWaiting(stores, mail))) return;
  const taken = await stores.state.take<LinkMail>(QUEUE, mail.link.id);
  if (taken && taken.id !== mail.id) await stores.state.add(QUEUE, mail.link.id, taken);
}
