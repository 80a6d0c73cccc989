import type { SqlToken } from '../../contracts/sql-tokens.ts';

/**
 * Functions that return their numeric argument as a number. Any other may turn it into text, as
 * `concat` does.
 */
const NUMERIC = /^(case|if|ifnull|coalesce|nullif|greatest|least|abs|sum|min|max)$/;
/** A bracket after one of these words belongs to no function. */
const KEYWORD = /^(select|distinct|when|then|else|and|or|not|where|having|on|by|between)$/;
const WITHIN_TERM = /^([*/.(]|over)$/;

/** A pair of brackets, or a CASE. */
interface Group {
  name: string;
  /** Where its placeholders begin in `pending`. */
  first: number;
  /** Where the placeholders of the current product, such as `:a * :b`, begin in `pending`. */
  term: number;
}

/** The placeholders whose value ends up before a `/`, or in an average: `(:days + 1) * rate / 365`. */
export function dividendsIn(tokens: readonly SqlToken[]): Set<number> {
  const dividends = new Set<number>();
  /** The placeholders that may yet turn out to be dividends, by their index in the SQL. */
  const pending: number[] = [];
  const outer: Group[] = [];
  let group: Group = { name: '', first: 0, term: 0 };

  function divideFrom(first: number): void {
    for (const start of pending.splice(first)) dividends.add(start);
  }

  function close(): void {
    const { name, first } = group;
    group = outer.pop() ?? group;
    if (name === 'avg') divideFrom(first);
    else if (name !== '' && !NUMERIC.test(name)) pending.splice(first);
  }

  tokens.forEach(({ kind, text, start }, at) => {
    const word = text.toLowerCase();
    const last = tokens[at - 1];
    const followsOperand = last !== undefined && (last.kind !== 'symbol' || last.text === ')');
    if (followsOperand && !WITHIN_TERM.test(word)) group.term = pending.length;

    if (kind === 'placeholder') pending.push(start);
    else if (word === '/') divideFrom(group.term);
    else if (word === ')' || (word === 'end' && group.name === 'case')) close();
    else if (word === '(' || word === 'case') {
      outer.push(group);
      const name = word === 'case' ? word : functionOf(last);
      group = { name, first: pending.length, term: pending.length };
    }
  });
  return dividends;
}

function functionOf(token: SqlToken | undefined): string {
  const word = token?.kind === 'word' ? token.text.toLowerCase() : '';
  return KEYWORD.test(word) ? '' : word;
}
