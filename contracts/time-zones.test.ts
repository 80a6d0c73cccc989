import { expect, it } from 'vitest';
import { zoneProblem } from './time-zones.ts';

const ABBREVIATIONS =
  'ACT AET AGT ART AST BET BST CAT CNT CST CTT EAT ECT EST HST IET IST JST MIT MST NET NST PLT ' +
  'PNT PRT PST SST VST bst Est';

it.each(ABBREVIATIONS.split(' '))('refuses the abbreviation %s, and suggests a name', (name) => {
  const [, advice] = /ambiguous abbreviation\. Use a name such as (.+)/.exec(zoneProblem(name));
  expect(advice.split(/, | or /).filter(zoneProblem)).toEqual([]);
});

it.each(['+05:00', '-0800', '−05:00', 'UTC+5', 'CEST', 'SystemV/EST5EDT', 'local', ''])(
  'refuses %j, which is no name in the tz database',
  (name) => expect(zoneProblem(name)).toMatch(/^is not a time zone/),
);

it('accepts every zone that the forms offer', () => {
  expect(Intl.supportedValuesOf('timeZone').filter(zoneProblem)).toEqual([]);
});
