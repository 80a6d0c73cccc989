const LANGUAGES = [
  'en',
  'de',
  'de-AT',
  'fr',
  'es',
  'it',
  'pt',
  'nl',
  'sv',
  'da',
  'nb',
  'pl',
  'tr',
  'ru',
];

interface Names {
  months: Map<string, number>;
  weekdays: Set<string>;
}

let names: Names | undefined;

function keyOf(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\p{M}.]/gu, '')
    .toLowerCase();
}

function wordsFor(part: 'month' | 'weekday', days: Date[]): [string, number][] {
  return LANGUAGES.flatMap((language) =>
    ['long', 'short'].flatMap((length) => {
      // Beside a day, some languages inflect the month's name.
      const options = { [part]: length, day: 'numeric', timeZone: 'UTC' };
      const format = new Intl.DateTimeFormat(language, options as Intl.DateTimeFormatOptions);
      return days.map((day, index): [string, number] => {
        const word = format.formatToParts(day).find(({ type }) => type === part)?.value;
        return [keyOf(word ?? ''), index + 1];
      });
    }),
  );
}

function load(): Names {
  const year = Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2024, month, 1)));
  const week = Array.from({ length: 7 }, (_, day) => new Date(Date.UTC(2024, 0, day + 1)));
  const words = wordsFor('month', year);
  const months = new Map([...words, ['mrz', 3], ['maerz', 3]]);
  for (const [word, month] of words) if (months.get(word) !== month) months.delete(word);
  return { months, weekdays: new Set(wordsFor('weekday', week).map(([word]) => word)) };
}

/** The month that a word names, in any of the languages that agree on it. */
export function monthNamed(word: string): number | undefined {
  return (names ??= load()).months.get(keyOf(word));
}

export function isWeekday(word: string): boolean {
  return (names ??= load()).weekdays.has(keyOf(word));
}
