import type { RawCell } from '../read/grid.ts';

const WORDS = [
  'totals?|totale|totali|totaal|totaux|totales|totalt|sum|summe|summa|suma|soma|i alt|yhteensä',
  'gesamt(?:summe|ergebnis|betrag)?|insgesamt|ergebnis|razem|ogółem|celkem|spolu|összesen|ukupno',
  'toplam|σύνολο|итого?|всего|разом|合計|合计|总计|總計|総計|集計|汇总|합계|총계',
].join('|');
const SUBTOTALS = [
  '(?:grand|sub|sous|eind)[ -]?tota(?:le?s?|al)|total général|zwischensumme|teilergebnis',
  'mezisoučet|delsumma|ara toplam|小計|小计|소계',
].join('|');
const alone = (words: string): RegExp => new RegExp(`^[-*=> ]*(?:${words})[-*= :.]*$`, 'i');
const within = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})(?![a-z])`, 'i');

const MENTION = within(`${WORDS}|${SUBTOTALS}`);
const MENTIONS_SUBTOTAL = within(SUBTOTALS);
const TOTAL = alone(WORDS);
const SUBTOTAL = alone(SUBTOTALS);
const LONGEST_LABEL = 80;

/**
 * What a label says by itself. `subtotal` is never a name, `total` ("Total", "Subtotal North") is
 * seldom one, and a `mention` ("Total Oil") often is.
 */
export type LabelKind = 'subtotal' | 'total' | 'mention';

export function mentionsTotal(cell: RawCell): boolean {
  return typeof cell === 'string' && cell.length <= LONGEST_LABEL && MENTION.test(cell);
}

export function kindOfLabel(label: string): LabelKind {
  if (SUBTOTAL.test(label)) return 'subtotal';
  return TOTAL.test(label) || MENTIONS_SUBTOTAL.test(label) ? 'total' : 'mention';
}

/** Whether the label is "North Total" or "Total for North", for the group "North". */
export function namesGroup(label: string, group: string): boolean {
  if (group === '' || !label.includes(group)) return false;
  return TOTAL.test(label.replace(group, '').replace(/\b(?:for|of)\b|[()]/gi, ''));
}
