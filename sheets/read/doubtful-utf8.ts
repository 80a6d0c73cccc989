/** With this many different words beyond ASCII, no other encoding is valid UTF-8 by chance. */
const ENOUGH_WORDS = 50;
const LOOKED_AT = 2000;

/** Characters of two bytes that business files hardly hold, and that pairs of legacy bytes give. */
const RARE = [
  /[\x80-\x9f\p{Cn}\p{Co}]/u,
  /(?![ƏəƠơƯưȘșȚțƒʻʼˆ˜˚\u01cd-\u01dc])[\u0180-\u02ff]/u,
  /[\u0370-\u0383\u03cf-\u03ff\u0460-\u048f\u0500-\u052f\u0700-\u077f\u07b2-\u07ff]/u,
  /^[\u0300-\u036f\u0591-\u05c7\u05f3\u05f4]/u,
  // Accented letters and signs with no plain letter among them.
  /^(?=.*[\u0100-\u017f])(?=.*[¡-©«-¿])[\xa1-\u017f]+$/u,
];
const SCRIPTS = [
  /\p{Script=Latin}/u,
  /(?![μΩΔ])\p{Script=Greek}/u,
  /\p{Script=Cyrillic}/u,
  /\p{Script=Armenian}/u,
  /\p{Script=Hebrew}/u,
  /\p{Script=Arabic}/u,
];

function isOdd(word: string): boolean {
  const scripts = SCRIPTS.filter((script) => script.test(word));
  return scripts.length > 1 || RARE.some((pattern) => pattern.test(word));
}

/** A word which suggests that a file is valid UTF-8 only by chance, as short Chinese text can be. */
export function doubtfulWord(text: string): string | undefined {
  const words = new Set<string>();
  const beyondAscii = /[^\0-\x7f]+/g;
  for (let looked = 0; looked < LOOKED_AT; looked++) {
    const run = beyondAscii.exec(text);
    if (!run) break;
    const end = beyondAscii.lastIndex;
    const before = /[a-z]*$/i.exec(text.slice(Math.max(0, run.index - 20), run.index));
    const after = /^[a-z]*/i.exec(text.slice(end, end + 20));
    words.add(`${before?.[0]}${run[0].slice(0, 40)}${after?.[0]}`);
    if (words.size === ENOUGH_WORDS) return undefined;
  }
  return [...words].find(isOdd);
}
