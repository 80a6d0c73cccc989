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

/**
 * Answers in the 500s that time or an operator mends: a sign-in is needed, too many recipients at
 * once, and the daily quotas of Gmail and Microsoft 365.
 */
const PASSING = /^530|^5\d\d[ -]5\.(5\.3|4\.5|7\.57)\b|SubmissionQuotaExceeded/;

export function outcomeOf(address: string, result: SmtpResult): RecipientOutcome {
  const isIt = (other = ''): boolean => spelling(other) === spelling(address);
  if (result.accepted?.some(isIt)) return { address, status: 'accepted' };

  const failure = result.rejectedErrors?.find(({ recipient }) => isIt(recipient)) ?? result;
  const { code, response = '', responseCode = 0 } = failure;
  const aboutThisMail = code === 'EENVELOPE' || code === 'EMESSAGE';
  const final = aboutThisMail && responseCode >= 500 && !PASSING.test(response);
  return {
    address,
    status: final ? 'refused' : 'deferred',
    error: (aboutThisMail && response) || wordsOf(failure),
  };
}

/** nodemailer rewrites a domain in lower case and Punycode, and quotes some local parts. */
function spelling(address: string): string {
  const at = address.lastIndexOf('@');
  const domain = address.slice(at + 1).toLowerCase();
  return `${address.slice(0, at).replaceAll('"', '')}@${domainToASCII(domain) || domain}`;
}

function wordsOf({ code, message = 'The mail server gave no answer' }: SmtpResult): string {
  if (code === 'EABORT') return 'The mail server took too long to accept the mail';
  // The pool words it as if it had tried again.
  if (message.startsWith('Reached maximum number')) return 'The mail server closed the connection';
  return message;
}
