import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { CODE_PAGES } from '../../contracts/encodings.ts';
import { refusalOf, upload } from '../uploads.suite.ts';

const TEXTS = { Sku: 'text', Note: 'text' };
const fileOf = (encoding, ...rows) => iconv.encode(`Sku;Note\n${rows.join('\n')}\n`, encoding);

async function questionOf(file, options = {}) {
  const { code, details } = await refusalOf(upload(file, TEXTS, options));
  expect(code).toBe('ambiguous_encoding');
  return details.question;
}

const labelOf = ({ choices }, encoding) => choices.find(({ value }) => value === encoding).label;

describe('under strict', () => {
  test.each([
    ['windows-1250', 'Plzeň'],
    ['windows-1252', 'Søren'],
    ['windows-1257', 'Rīga'],
    ['windows-1254', 'Muğla'],
    ['iso-8859-2', 'Wrocław'],
    ['cp852', 'Łódź'],
    ['cp866', 'Уфа'],
    ['macintosh', 'Genève'],
    ['shift_jis', '東京'],
    ['gb18030', '北京'],
  ])('%s is asked about, among every code page', async (encoding, word) => {
    const file = fileOf(encoding, `K9;${word}`);
    const question = await questionOf(file, { strict: true });
    expect(question.choices.map(({ value }) => value).sort()).toEqual(
      Object.keys(CODE_PAGES).sort(),
    );
    expect(labelOf(question, encoding)).toContain(word);
    for (const answer of [{ encoding }, { saved: { encoding } }]) {
      expect(await upload(file, TEXTS, { strict: true, ...answer })).toMatchObject({
        rows: [['K9', word]],
        warnings: [],
      });
    }
  });

  test('of two code pages that read alike, the commoner comes first', async () => {
    const file = fileOf('windows-1250', 'Účet;Zůstatek', 'Místo;Částka', 'Plzeň;Třebíč');
    const { choices } = await questionOf(file, { strict: true });
    expect(choices.find(({ label }) => label.includes('Plzeň')).value).toBe('windows-1250');
  });

  test('the sample has the word that tells two code pages apart, however late', async () => {
    const alike = ['Zürich', 'Málaga', 'Köln', 'Orléans', 'Gießen', 'Nîmes'];
    const rows = [...Array(900).fill(alike).flat(), 'Plzeň'].map((town) => `K9;${town}`);
    const question = await questionOf(fileOf('windows-1250', ...rows), { strict: true });
    expect(labelOf(question, 'windows-1250')).toContain('Plzeň');
    expect(labelOf(question, 'windows-1252')).toContain('Plzeò');
  });

  test.each([
    ['utf-8', false],
    ['utf-16le', false],
    ['utf-16be', false],
    ['utf-16be', true],
    ['utf-32le', true],
  ])('%s is no doubt', async (encoding, addBOM) => {
    const file = iconv.encode('Sku;Note\nZürich;東京\n', encoding, { addBOM });
    expect(await upload(file, TEXTS, { strict: true })).toMatchObject({
      rows: [['Zürich', '東京']],
      detected: { encoding },
      warnings: [],
    });
  });
});

describe('without strict', () => {
  test.each([
    ['windows-1252', 'Søren', 'Tromsø, Málaga'],
    ['windows-1252', 'Sigurður', 'Guðrún'],
    ['windows-1252', 'æøå', '“5 €” – ½ m²'],
    ['windows-1252', 'São João', 'l’été à Genève'],
    [
      'windows-1252',
      '1\u00a0000\u00a0000\u00a0000,50\u00a0€',
      '2\u00a0000\u00a0000\u00a0000\u00a0000\u00a0000\u00a0000\u00a0000\u00a0€',
    ],
    ['windows-1251', 'Поставка товара на склад', 'Оплата по договору за прошлый месяц'],
    ['shift_jis', '東京の本社にある倉庫です', 'これは大阪からの注文でした'],
  ])('%s is read with a warning: %s', async (encoding, a, b) => {
    expect(await upload(fileOf(encoding, `${a};${b}`), TEXTS)).toMatchObject({
      rows: [[a, b]],
      detected: { encoding },
      warnings: [expect.stringMatching(new RegExp(`read as ${encoding}.*encoding.*strict`))],
    });
  });

  test('the warning shows a guess that is wrong', async () => {
    const { warnings } = await upload(fileOf('windows-1250', 'K9;Plzeň'), TEXTS);
    expect(warnings).toEqual([expect.stringContaining('"Plzeò"')]);
  });

  test.each([
    ['macintosh', 'Genève'],
    ['cp850', 'Zürich'],
    ['windows-1251', 'Пермь'],
    ['windows-1250', 'Wrocław'],
    ['macintosh', 'München'],
  ])('%s, which cannot pass for Western, is asked about', async (encoding, word) => {
    expect(labelOf(await questionOf(fileOf(encoding, `K9;${word}`)), encoding)).toContain(word);
  });

  test('titles show the code page', async () => {
    const file = iconv.encode('Город,Qty\nУфа,1', 'koi8-r');
    expect((await upload(file, { Город: 'text' })).rows).toEqual([['Уфа']]);
  });
});

describe.each([true, false])('with strict %s', (strict) => {
  test.each([
    ['windows-1250', 'utf-8'],
    ['utf-8', 'windows-1250'],
    ['shift_jis', 'windows-1250'],
    ['iso-8859-2', 'windows-1250'],
  ])('a saved %s is a question for a file in %s', async (saved, encoding) => {
    const file = fileOf(encoding, 'Vyškov;Plzeň');
    const options = { strict, saved: { encoding: saved } };
    expect(labelOf(await questionOf(file, options), encoding)).toContain('Plzeň');
    expect((await upload(file, TEXTS, { ...options, encoding })).rows).toEqual([
      ['Vyškov', 'Plzeň'],
    ]);
  });

  test('a stray byte at the end of a UTF-8 file is named', async () => {
    const file = Buffer.concat([
      fileOf('utf-8', ...Array(9000).fill('Zürich;1')),
      Buffer.from('M\xe1laga;2', 'latin1'),
    ]);
    const { message } = await refusalOf(upload(file, TEXTS, { strict }));
    expect(message).toMatch(/^Line 9002 is not valid utf-8/);
  });
});
