import { domainOf } from '../../contracts/addresses.ts';
import { invalid } from '../../contracts/errors.ts';
import type { Config } from '../config.ts';
import { domainToASCII } from 'node:url';
import { derivedId } from '../journal/cause.ts';

type Rules = Pick<Config, 'mailAllowedDomains' | 'limits'>;

/** A subdomain is another domain, and must be listed itself. */
export function isAllowed({ mailAllowedDomains }: Rules, address: string): boolean {
  return mailAllowedDomains?.includes(domainOf(address)) ?? true;
}

/** Refuses addresses, given by the field that holds them, that reports may not go to. */
export function checkRecipients(rules: Rules, byField: Record<string, string[]>): void {
  const errors: Record<string, string> = {};
  const most = rules.limits.maxMailRecipients;
  let count = 0;
  for (const [field, addresses] of Object.entries(byField)) {
    const barred = addresses.filter((address) => !isAllowed(rules, address));
    count += addresses.length;
    if (addresses.length > 0 && count > most) {
      errors[field] = `A report can have at most ${most} recipients (MAX_MAIL_RECIPIENTS)`;
    } else if (barred.length > 0) {
      errors[field] =
        `Reports may only go to ${rules.mailAllowedDomains?.join(', ')}. Not allowed: ${barred.join(', ')}`;
    }
  }
  if (Object.keys(errors).length > 0) throw invalid(errors);
}

/** The same for the same mail on every attempt, so that a receiver can drop a repeat. */
export function messageId(sender: string, ...parts: string[]): string {
  const domain = sender.slice(sender.lastIndexOf('@') + 1).replace('>', '');
  return `<${derivedId(...parts)}@${domainToASCII(domain.trim()) || 'almanac'}>`;
}
