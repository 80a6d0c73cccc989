import { auditMessages } from '../../../contracts/audit.ts';
import { typesOf } from '../events/kinds.ts';
import { subjectOf } from '../subjects.ts';
import { isDate, isMoment } from '../time.ts';

export interface LinkProblem {
  name: string;
  message: string;
}

type Rule = [isValid: (text: string) => boolean, message: (name: string) => string];

function isPerson(key: string): boolean {
  const subject = subjectOf(key);
  return subject?.type === 'user' && subject.id !== '';
}

function isResource(key: string): boolean {
  const subject = subjectOf(key);
  return subject !== null && subject.type !== 'user' && subject.id !== '';
}

/** The filters that the browser reads itself. The server checks those that are passed on. */
const RULES: Record<string, Rule> = {
  at: [isMoment, auditMessages.badMoment],
  from: [isDate, auditMessages.badDate],
  to: [isDate, auditMessages.badDate],
  person: [isPerson, auditMessages.badPerson],
  about: [isPerson, auditMessages.badPerson],
  resource: [isResource, auditMessages.badResource],
  // react-admin would narrow the list by it, with no input that shows so.
  filter: [(json) => json === '{}', (name) => `${name} is not a filter of the audit`],
};

const ACTIVITY_RULES: Record<string, Rule> = {
  ...RULES,
  kind: [(kind) => typesOf(kind) !== undefined, auditMessages.badKind],
};

/** The first filter that cannot be read. A view that left it out would answer another question. */
export function linkProblem(search: URLSearchParams, isActivity: boolean): LinkProblem | undefined {
  for (const [name, [isValid, message]] of Object.entries(isActivity ? ACTIVITY_RULES : RULES)) {
    const [text, ...more] = search.getAll(name);
    if (more.length > 0) return { name, message: auditMessages.repeated(`"${name}"`) };
    if (text && !isValid(text)) return { name, message: message(`"${name}"`) };
  }
  return undefined;
}
