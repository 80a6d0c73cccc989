// A report's parameters in words. The Versions dialog and the audit compare them line by line.
import type { Parameter } from '../../../contracts/parameters.ts';
import type { Change } from './section-changes.ts';

function describeParameter(declared: Parameter): string {
  const { name, label, type, choices, choicesQuery, default: preset, from } = declared;
  const offered = choices ? ` of ${choices.join(' | ')}` : '';
  const facts = [
    `${label} (:${name})`,
    choicesQuery === undefined ? type + offered : 'choice from a query',
    declared.multiple && 'several values',
    declared.optional && 'blank means all',
    from && `filled from ${from}`,
    preset !== undefined && `default ${[preset].flat().join(' | ')}`,
  ];
  return facts.filter(Boolean).join(', ');
}

/** A line for each, with the query of its choices indented below it. */
export function describeParameters(parameters: Parameter[]): string {
  const lines = parameters.flatMap((declared) => {
    const sql = declared.choicesQuery?.split('\n') ?? [];
    return [describeParameter(declared), ...sql.map((line) => `    ${line}`)];
  });
  return lines.join('\n');
}

/** One change for the list, and one for each query of choices. */
export function parameterChanges(earlier: Parameter[], later: Parameter[]): Change[] {
  const listed = (all: Parameter[]): string => all.map(describeParameter).join('\n');
  const sqlIn = (all: Parameter[], name: string): string =>
    all.find((each) => each.name === name)?.choicesQuery ?? '';
  const labels = new Map([...earlier, ...later].map(({ name, label }) => [name, label]));
  const changes = [
    { label: 'Parameters', before: listed(earlier), after: listed(later) },
    ...[...labels].map(([name, label]) => ({
      label: `Choices of ${label}`,
      before: sqlIn(earlier, name),
      after: sqlIn(later, name),
    })),
  ];
  return changes.filter(({ before, after }) => before !== after);
}
