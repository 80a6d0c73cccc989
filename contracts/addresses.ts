// Mail addresses as people type and paste them.
import addressparser from 'nodemailer/lib/addressparser';
import { z } from 'zod';

export const addressMessages = {
  invalidFrom: 'Please enter a valid "Mail From" email address',
  noRecipient: 'At least one recipient email is required',
  invalidRecipients: (field: string, addresses: string[]): string =>
    `Please enter valid email addresses in "${field}". Invalid: ${addresses.join(', ')}`,
};

const MAX_ADDRESS_LENGTH = 254;
const MAX_NAME_LENGTH = 200;

const ADDRESS = /^[^\s\p{C}@,;:<>"()[\]\\]+@([\p{L}\p{N}_-]+\.)+[\p{L}\p{N}-]+$/u;
const NAMED = /^([^<>\p{Cs}\r\n\u2028\u2029]*)<([^<>]*)>$/u;
const QUOTED = /^"([^"\\]|\\.)*"$/;
/** A header reads these as more than a name, unless the name is in quotes. */
const SPECIALS = /[(),:;@[\]"\\]/;
/** A separator, or else a stretch in quotes or brackets, in which nothing separates. */
const SEPARATOR = /([,;\r\n])|"(?:[^"\\\r\n]|\\.){0,200}"|\([^()@\r\n]{0,200}\)/g;

function isAddress(text: string): boolean {
  return text.length <= MAX_ADDRESS_LENGTH && ADDRESS.test(text);
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1).toLowerCase();
}

/** A subdomain is another domain. */
export function isOutside(address: string, ownDomains: ReadonlySet<string>): boolean {
  return !ownDomains.has(domainOf(address));
}

/** Of `address` or `Name <address>`. */
export function senderAddress(sender: string): string {
  return /<([^<>]*)>\s*$/.exec(sender)?.[1] ?? sender;
}

interface Mailbox {
  address: string;
  /** With its name, as a header can hold it. */
  written: string;
}

function quotedIfNeeded(name: string): string {
  const isSafe = QUOTED.test(name) || !SPECIALS.test(name);
  return isSafe ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
}

/** A name may repeat its own address. Any other in it is one whose separator was forgotten. */
function namesAnother(name: string, address: string): boolean {
  const words = name.toLowerCase().split(/[\s"(),;]+/);
  const own = [address.toLowerCase(), `'${address.toLowerCase()}'`];
  return words.some((word) => word !== '@' && word.includes('@') && !own.includes(word));
}

/**
 * Reads `address` or `Name <address>`. The parser mends and drops what it does not understand,
 * so its answer counts only if it is the address that was typed, and the name hides no other.
 */
function mailboxOf(entry: string): Mailbox | null {
  if (isAddress(entry)) return { address: entry, written: entry };
  const [, name = '', address = ''] = NAMED.exec(entry)?.map((part) => part.trim()) ?? [];
  if (!isAddress(address) || name.length > MAX_NAME_LENGTH || /\p{Cc}/u.test(name)) return null;
  const written = name ? `${quotedIfNeeded(name)} <${address}>` : address;
  const [parsed, other] = addressparser(written, { flatten: true });
  if (parsed?.address !== address || other) return null;
  return namesAnother(name, address) ? null : { address, written };
}

/**
 * Outlook writes `Doe, Jane <jane@example.com>` without quotes. What stands before the comma is
 * taken for a surname, unless it may be a mistyped address, such as `bob.example.com` or `bob`.
 */
function isSurnameOf(before: string, entry: string): boolean {
  if (!before || /[@<>"]|\p{L}\.\p{L}{2}/u.test(before) || !/^[^"<]+</.test(entry)) return false;
  return /\p{Lu}/u.test(before) || !/\p{Lu}/u.test(entry.slice(0, entry.indexOf('<')));
}

/** Cuts a list at its separators. Every letter that was typed is in one of the entries. */
function entriesOf(list: string): string[] {
  const entries: string[] = [];
  let start = 0;
  let isAfterComma = false;
  for (const { 1: separator, index } of `${list};`.matchAll(SEPARATOR)) {
    if (!separator) continue;
    const entry = list.slice(start, index).trim();
    const hasSurname = isAfterComma && isSurnameOf(entries.at(-1) ?? '', entry);
    entries.push(hasSurname ? `${entries.pop()}, ${entry}` : entry);
    start = index + 1;
    isAfterComma = separator === ',';
  }
  return entries.filter(Boolean);
}

/** The bare addresses of some lists, without repeats. An entry that gives none stays as it is. */
function bareAddresses(lists: string[]): string[] {
  const all = lists.flatMap(entriesOf).map((entry) => mailboxOf(entry)?.address ?? entry);
  return [...new Map(all.map((each) => [each.toLowerCase(), each])).values()];
}

/**
 * The addresses in a cell, or `null` if any part of it is none. `jo,roe@example.com` is a slip for
 * one address, and its valid half is someone else's.
 */
export function addressesIn(cell: string): string[] | null {
  const addresses = bareAddresses([cell]);
  return addresses.every(isAddress) ? addresses : null;
}

/** Text or a list, either with names and any separator. It gives bare addresses, without repeats. */
export function addressesInput(label: string): z.ZodType<string[]> {
  return z
    .union([z.array(z.string()), z.string().transform((typed) => [typed])], {
      error: (issue) =>
        issue.input === undefined
          ? addressMessages.noRecipient
          : `"${label}" must be a list of email addresses`,
    })
    .transform(bareAddresses)
    .superRefine((addresses, context) => {
      const bad = addresses.filter((each) => !isAddress(each));
      if (bad.length > 0) context.addIssue(addressMessages.invalidRecipients(label, bad));
    });
}

/** One address, which keeps its name. */
export const senderInput = z
  .string(addressMessages.invalidFrom)
  .trim()
  .overwrite((typed) => mailboxOf(typed.replace(/;$/, '').trim())?.written ?? typed)
  .refine((sender) => mailboxOf(sender) !== null, addressMessages.invalidFrom);
