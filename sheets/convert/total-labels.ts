import type { RawCell } from '../read/grid.ts';

const WORDS = [
  'tota(?:l[seit]?|les|al|ux)|sum|summ[ae]|suma|i alt|yhteensä|insgesamt|ergebnis|razem|ogółem',
  'gesamt(?:summe|ergebnis|betrag)?|celkem|součet|spolu|összesen|ukupno|toplam|σύνολο|итого?',
  'всего|разом|合計|合计|总计|總計|総計|集計|汇总|합계|총계|Σ(?![α-ωά-ώ])|∑',
].join('|');
const SUBTOTALS = [
  '(?:grand|sub|sous|eind)[ -]?tota(?:le?s?|al)|total général|(?:zwischen|end|teil)summe',
  'teilergebnis|mezisoučet|delsum(?:ma)?|välisumma|részösszeg|ara toplam|подытог|小計|小计|소계',
].join('|');
/** German writes "total" and the thing that is summed as one word. */
const COMPOUNDS = 'gesamt[a-zäöüß]+|[a-zäöüß]{3,20}summe';

const alone = (words: string): RegExp => new RegExp(`^[-*=> ]*(?:${words})[-*= :.]*$`, 'i');
const within = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})(?![a-z])`, 'i');

const MENTION = within(`${WORDS}|${SUBTOTALS}|${COMPOUNDS}`);
const MENTIONS_SUBTOTAL = within(SUBTOTALS);
const STARTS_WITH_TOTAL = new RegExp(`^[-*=> ]*(?:${WORDS}|${COMPOUNDS})(?![a-z])`, 'i');
const TOTAL = alone(WORDS);
const SUBTOTAL = alone(SUBTOTALS);
/** Every label has one of these, and looking for them is much quicker. */
const STEMS = /to[tp]|sum|i alt|gesamt|ergebnis|razem|celkem|spolu|ukupno|[^\0-\x7f]/i;
const LONGEST_LABEL = 80;

/**
 * What a label says by itself, from the surest to the least sure:
 * - `subtotal` is never a name
 * - `total` ("Total", "Subtotal North") is seldom one
 * - `prefix` ("Total HR", "Total Oil") may be either
 * - `mention` ("HR total", "Lump sum") has the word further on
 */
export type LabelKind = 'subtotal' | 'total' | 'prefix' | 'mention';

export function mentionsTotal(cell: RawCell): boolean {
  if (typeof cell !== 'string' || cell.length > LONGEST_LABEL) return false;
  return STEMS.test(cell) && MENTION.test(cell);
}

export function kindOfLabel(label: string): LabelKind {
  if (SUBTOTAL.test(label)) return 'subtotal';
  if (TOTAL.test(label) || MENTIONS_SUBTOTAL.test(label)) return 'total';
  return STARTS_WITH_TOTAL.test(label) ? 'prefix' : 'mention';
}

/** Whether the label is "North Total" or "Total for North", for the group "North". */
export function namesGroup(label: string, group: string): boolean {
  if (group === '' || !label.includes(group)) return false;
  return TOTAL.test(label.replace(group, '').replace(/\b(?:for|of)\b|[()]/gi, ''));
}
