import { domainToASCII } from 'node:url';
import { derivedId } from './journal/cause.ts';

/** The same for the same mail on every attempt, so that a receiver can drop a repeat. */
export function messageId(sender: string, ...parts: string[]): string {
  const domain = sender.slice(sender.lastIndexOf('@') + 1).replace('>', '');
  return `<${derivedId(...parts)}@${domainToASCII(domain.trim()) || 'almanac'}>`;
}
