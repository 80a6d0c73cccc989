import { domainToASCII } from 'node:url';
import type { RecipientOutcome } from './port.ts';

/** What nodemailer gives for a send, whether it resolves or throws. */
export interface SmtpResult {
  accepted?: string[];
  rejectedErrors?: SmtpResult[];
  recipient?: string;
  code?: string;
  message?: string;
  response?: string;
  responseCode?: number;
}

/** Enhanced status codes that say "permanent", although time or an operator mends them. */
const TEMPORARY_CODES = [
  // Too many recipients at once, and a missing sign-in.
  ['5.5.3', '5.7.57'],
  // Gmail's daily limit.
  ['5.4.5'],
  // Microsoft 365's throttles on a mailbox whose mail has failed too often.
  ['5.2.251', '5.2.252', '5.2.253', '5.2.254', '5.2.255'],
  // Its daily limits on a mailbox, a trial tenant, a tenant, and an onmicrosoft.com domain.
  ['5.1.90', '5.7.232', '5.7.233', '5.7.236'],
  // Its rate limits on one recipient, and on a range of sending addresses.
  ['5.2.121', '5.2.122', '5.7.508'],
].flat();
const SIGN_IN_NEEDED = 530;
/** Microsoft 365 gives this the codes of a full mailbox and of other faults, so the words decide. */
const SENDERS_QUOTA = /submission ?quota ?(was )?exceeded/i;

export function outcomeOf(address: string, result: SmtpResult): RecipientOutcome {
  const isIt = (other = ''): boolean => spelling(other) === spelling(address);
  if (result.accepted?.some(isIt)) return { address, status: 'accepted' };

  const failure = result.rejectedErrors?.find(({ recipient }) => isIt(recipient)) ?? result;
  const { code, response = '' } = failure;
  const aboutThisMail = code === 'EENVELOPE' || code === 'EMESSAGE';
  const final = aboutThisMail && isPermanent(failure);
  return {
    address,
    status: final ? 'refused' : 'deferred',
    error: (aboutThisMail && response) || wordsOf(failure),
  };
}

function isPermanent({ response = '', responseCode = 0 }: SmtpResult): boolean {
  if (responseCode < 500 || responseCode === SIGN_IN_NEEDED) return false;
  const [, enhanced = ''] = /^\d{3}[ -](\d\.\d+\.\d+)/.exec(response) ?? [];
  return !TEMPORARY_CODES.includes(enhanced) && !SENDERS_QUOTA.test(response);
}

/** nodemailer rewrites a domain in lower case and Punycode, and quotes some local parts. */
function spelling(address: string): string {
  const at = address.lastIndexOf('@');
  const domain = address.slice(at + 1).toLowerCase();
  return `${address.slice(0, at).replaceAll('"', '')}@${domainToASCII(domain) || domain}`;
}

function wordsOf({ code, message = 'The mail server gave no answer' }: SmtpResult): string {
  if (code === 'EABORT') return 'The mail server took too long to accept the mail';
  // nodemailer's pool words this error as if it had retried, which it has not.
  if (message.startsWith('Reached maximum number')) return 'The mail server closed the connection';
  return message;
}
