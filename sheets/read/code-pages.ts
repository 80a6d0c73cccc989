import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { CODE_PAGES, ENCODING_LABELS } from '../../contracts/encodings.ts';
import type { Refusal } from '../../contracts/errors.ts';
import { ask } from './refusals.ts';

const WESTERN = 'windows-1252';
const SAMPLE_WORDS = 4000;
/**
 * On less text than this, the detector can be confident and wrong: it takes Søren for Vietnamese.
 */
const ENOUGH_BYTES = 40;
const ENOUGH_CONFIDENCE = 30;
/**
 * With this much text, a file is not taken for Western if the detector finds another code page
 * likelier.
 */
const LONG_SAMPLE = 120;

/** How other scripts, and Polish or Mac letters, look when they are read as Western. */
const NOT_WESTERN = /[\x80-\xff]{4}|[a-z][\x9f¹¿]|[A-Za-z][\x9f£¥³¯±¶¼¾][a-z]/;
/** What a decoder gives for bytes that its code page does not have. */
export const UNREADABLE = /[\ufffd\x80-\x9f]/;

/** The distinct words that the encoding matters to, with a character for each byte. */
export function wordsBeyondAscii(bytes: Buffer): string[] {
  return [...new Set(bytes.toString('latin1').match(/[A-Za-z]{0,20}[\x80-\xff][^\0- ,;"]*/g))];
}

function read(words: string[], encoding: string): string {
  return iconv.decode(Buffer.from(words.slice(0, SAMPLE_WORDS).join(' '), 'latin1'), encoding);
}

/** A few words, and enough of them to tell apart the code pages that read the file differently. */
export function examples(words: string[]): (encoding: string) => string {
  const spell = (shown: string[], encoding: string): string =>
    shown.map((word) => read([word], encoding).slice(0, 24)).join(', ');
  const readings = (shown: string[]): number =>
    new Set(Object.keys(CODE_PAGES).map((page) => spell(shown, page))).size;
  const seen = new Set<string>();
  const shown: string[] = [];
  for (const word of words) {
    const known = seen.size;
    for (const byte of word) seen.add(byte);
    if (seen.size === known) continue;
    if (shown.length < 3 || readings([...shown, word]) > readings(shown)) shown.push(word);
  }
  return (encoding) => spell(shown, encoding);
}

export interface CodePages {
  /** Every code page, the proposed one first. */
  ranked: string[];
  /** Whether the proposed one is worth reading the file in, if nobody is asked. */
  plausible: boolean;
}

/**
 * Proposes the detector's code page where it is confident, and Windows-1252 otherwise. One that
 * cannot read the file, or does not spell the expected titles, gives way to the next.
 */
export function rankCodePages(words: string[], titles: string[]): CodePages {
  // An amount with a no-break space or a currency sign says nothing about the language.
  const prose = words.filter((word) => !/\d/.test(word)).slice(0, SAMPLE_WORDS);
  const sample = Buffer.from(prose.join(' ').slice(0, 100_000), 'latin1');
  const matches = analyse(sample);
  const all = Object.keys(CODE_PAGES);
  const readings = new Map(all.map((page) => [page, read(words, page)]));
  // Of the code pages that read the file alike, the commonest is the likeliest.
  const detected = matches.map(({ name }) => {
    const reading = readings.get(name.toLowerCase());
    return all.find((page) => readings.get(page) === reading) ?? name.toLowerCase();
  });
  const sure = sample.length >= ENOUGH_BYTES && (matches[0]?.confidence ?? 0) >= ENOUGH_CONFIDENCE;
  const likeliest = [...detected.slice(0, sure ? 1 : 0), WESTERN, ...detected];
  const pages = [...new Set([...likeliest, ...all])].filter((page) => readings.has(page));
  const readable = pages.filter((page) => !UNREADABLE.test(readings.get(page) ?? ''));
  const telling = titles.flatMap((title) => title.toLowerCase().match(/[^\0-\x7f]+/g) ?? []);
  const spelling = readable.filter((page) => {
    const text = readings.get(page)?.toLowerCase() ?? '';
    return telling.length > 0 && telling.every((letters) => text.includes(letters));
  });
  const foreign =
    words.some((word) => NOT_WESTERN.test(word)) ||
    (sample.length >= LONG_SAMPLE && ![WESTERN, 'iso-8859-1'].includes(detected[0] ?? ''));
  return {
    ranked: [...new Set([...spelling, ...readable, ...pages])],
    plausible: spelling.length > 0 || ((sure || !foreign) && readable[0] === pages[0]),
  };
}

export function askEncoding(doubt: string, words: string[], encodings: string[]): Refusal {
  const exampleIn = examples(words);
  return ask({
    field: 'encoding',
    text: `${doubt} Which of these reads correctly?`,
    choices: encodings.map((value) => ({
      value,
      label: `${exampleIn(value)} – ${ENCODING_LABELS[value]}`,
    })),
  });
}
