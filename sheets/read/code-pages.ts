import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { ask } from './refusals.ts';

const WESTERN = 'windows-1252';
const CODE_PAGES: Record<string, string> = {
  [WESTERN]: 'Western',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-874': 'Thai',
  'iso-8859-2': 'Central European, ISO',
  'koi8-r': 'Cyrillic, KOI8',
  macintosh: 'Western, Mac',
  cp850: 'Western, DOS',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese, EUC',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
};

const CENTRAL_EUROPEAN = [
  'ąćęłńóśźż',
  'áčďéěíňóřšťúůýž',
  'áäčďéíĺľňóôŕšťúýž',
  'áéíóöőúüű',
  'ăâîşţ',
  'čćđšž',
];

/** The accented letters of each language, by the code page that it is saved in. */
const ALPHABETS: Record<string, string[]> = {
  [WESTERN]: [
    'àâæçéèêëîïôœùûüÿ',
    'äöüßé',
    'áéíóúñü',
    'áàâãçéêíóôõú',
    'àèéìòù',
    'æøåäöéü',
    'àçèéíïòóúü',
    'éèëïöü',
    'äöõüšž',
    'áðéíóúýþæö',
  ],
  'windows-1250': CENTRAL_EUROPEAN,
  'iso-8859-2': CENTRAL_EUROPEAN,
  'windows-1254': ['çğıİöşüâî'],
  'windows-1257': ['ąčęėįšųūž', 'āčēģīķļņšūž'],
};

/** What Western text does not hold, and other code pages do when they are read as Western. */
const NOT_WESTERN = [
  /[\ufffdŸ˜¯¦¸ˆ]/,
  /(?=.{0,3}[¡-ª¬-º¼-¿×÷Š‰ƒ†‡])[^\0-\x7f\u00a0]{4}/,
  /[a-z][À-ÖØ-ÞŠŒŽ]/,
  /\p{L}[¡-¬±³¶¹º¼-¿×÷‚„“†‡‰]\p{L}/u,
  /[£¥¯][a-zà-ÿ]{2}|\p{L}[¹¿ƒ]|ƒ\S/u,
  /[¡-¿×÷][À-ÿ][¡-ÿ]|[À-ÿ][¡-¿×÷][¡-ÿ]/,
];

/** Possible in Western text, but more often Turkish ğşı, Polish ń, Hungarian ő or Czech Č. */
const UNUSUAL = /[ðþýÐÞÝ]|ñ(?![aeiouáéíóú])|õ(?!e)|È[a-z]/;

/** Whole words of accented letters, which is how other scripts look. */
const ACCENTED_WORD = /[À-ÖØ-öø-ÿ]{4}|(?<![a-z])[À-ÖØ-öø-ÿ]{3}(?![a-z])/i;

const SAMPLE_WORDS = 4000;
/** Fewer accented letters than this say nothing about the language. */
const ENOUGH_LETTERS = 12;
const ENOUGH_CONFIDENCE = 30;

/** The stretches of text, from anywhere in the file, that the code page makes a difference to. */
function sampleOf(bytes: Buffer): Buffer {
  const words = new Set<string>();
  for (const [word] of bytes.toString('latin1').matchAll(/[^\r\n,;\t"]{1,200}/g)) {
    if (/[\x80-\xff]/.test(word)) words.add(word);
    if (words.size === SAMPLE_WORDS) break;
  }
  return Buffer.from([...words].join(' \n '), 'latin1');
}

function accentedLetters(text: string): string[] {
  return text.match(/(?![a-zA-Zªºµ])\p{L}/gu) ?? [];
}

function inOneAlphabet(text: string, codePage: string): boolean {
  const letters = accentedLetters(text);
  return (ALPHABETS[codePage] ?? []).some((alphabet) =>
    letters.every((letter) => alphabet.includes(letter) || alphabet.includes(letter.toLowerCase())),
  );
}

function spellsOneLanguage(sample: Buffer, codePage: string): boolean {
  const text = iconv.decode(sample, codePage);
  const garbled = /[\ufffd\x80-\x9f]|\p{L}[±¶ˇ˘˛]|[a-z](?![A-Z])\p{Lu}/u.test(text);
  return !garbled && accentedLetters(text).length > 0 && inOneAlphabet(text, codePage);
}

/** The one reading among `codePages`, if they do not differ. */
function agreed(sample: Buffer, codePages: string[]): string | undefined {
  const readings = new Set(codePages.map((codePage) => iconv.decode(sample, codePage)));
  return readings.size === 1 ? codePages[0] : undefined;
}

/** The configuration's own titles, when they are not ASCII, show how the file spells them. */
function byTitles(sample: Buffer, titles: string[]): string | undefined {
  const telling = titles.filter((title) => accentedLetters(title).length > 0);
  if (telling.length === 0) return undefined;
  const fitting = Object.keys(CODE_PAGES).filter((codePage) => {
    const text = iconv.decode(sample, codePage).toLowerCase();
    return telling.every((title) => text.includes(title.toLowerCase()));
  });
  return agreed(sample, fitting);
}

function byLetters(sample: Buffer): string | undefined {
  const western = iconv.decode(sample, WESTERN);
  const fitting = Object.keys(ALPHABETS).filter((page) => spellsOneLanguage(sample, page));
  const neighbours = fitting.filter((codePage) => codePage !== WESTERN);
  const garbled = NOT_WESTERN.some((pattern) => pattern.test(western));
  if (!garbled && neighbours.length > 0 && UNUSUAL.test(western)) return agreed(sample, fitting);
  if (!garbled && fitting.includes(WESTERN)) return WESTERN;
  // A list of names mixes languages from word to word, and not within a word.
  const mixesInWords = western.split(/\P{L}+/u).some((word) => !inOneAlphabet(word, WESTERN));
  const telling = mixesInWords || accentedLetters(western).length >= ENOUGH_LETTERS;
  if (!garbled && !ACCENTED_WORD.test(western) && !(telling && neighbours.length > 0))
    return WESTERN;
  const inLatinWords = /[a-z]{2}[^\0-\x7f]|[^\0-\x7f][a-z]{2}/.test(western);
  return inLatinWords ? agreed(sample, neighbours) : undefined;
}

/** Statistics tell scripts apart well, and the Latin code pages badly. */
function byStatistics(sample: Buffer): string | undefined {
  const [best, ...others] = analyse(sample);
  if (!best || best.confidence < ENOUGH_CONFIDENCE) return undefined;
  const name = best.name.toLowerCase();
  if (!iconv.encodingExists(name) || /^(utf|iso-8859-[129]$|windows-125[0247])/.test(name)) {
    return undefined;
  }
  const text = iconv.decode(sample, name);
  const tied = others.some((other) => other.confidence === best.confidence);
  return tied || text.includes('\ufffd') ? undefined : name;
}

/** A short piece of the file's text that the code page matters to. */
export function exampleIn(bytes: Buffer, codePage: string): string {
  const words = iconv.decode(sampleOf(bytes), codePage).split(' \n ');
  return words
    .slice(0, 3)
    .map((word) => word.trim())
    .join(', ')
    .slice(0, 50);
}

/** Finds the code page of text that is not Unicode, or asks. */
export function detectCodePage(bytes: Buffer, titles: string[]): string {
  const sample = sampleOf(bytes);
  const found = byTitles(sample, titles) ?? byLetters(sample) ?? byStatistics(sample);
  if (found) return found;
  const choices = Object.entries(CODE_PAGES)
    .filter(([value]) => !/[\ufffd\x80-\x9f]/.test(iconv.decode(sample, value)))
    .map(([value, name]) => ({ value, label: `${exampleIn(sample, value)} (${name})` }));
  throw ask({
    field: 'encoding',
    text: 'The file does not say which encoding it uses. Which of these reads correctly?',
    choices,
  });
}
