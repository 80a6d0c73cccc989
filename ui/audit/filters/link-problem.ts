import { auditMessages } from '../../../contracts/audit.ts';
import { typesOf } from '../events/kinds.ts';
import { subjectOf } from '../subjects.ts';
import { isDate, isMoment } from '../time.ts';
import { type PickerName, typesFor } from './subject-types.ts';

export interface LinkProblem {
  name: string;
  message: string;
}

type Rule = [isValid: (text: string) => boolean, message: (name: string) => string];

function names(picker: PickerName, view: string): Rule[0] {
  return (key) => {
    const subject = subjectOf(key);
    return subject !== null && subject.id !== '' && typesFor(picker, view).includes(subject.type);
  };
}

/** The filters that the browser reads itself. The server checks those that are passed on. */
function rulesOf(view: string): Record<string, Rule> {
  const kind: Rule = [(name) => typesOf(name) !== undefined, auditMessages.badKind];
  return {
    at: [isMoment, auditMessages.badMoment],
    from: [isDate, auditMessages.badDate],
    to: [isDate, auditMessages.badDate],
    person: [names('person', view), auditMessages.badPerson],
    about: [names('about', view), auditMessages.badPerson],
    resource: [names('resource', view), auditMessages.badResource],
    // react-admin would narrow the list by it, with no input that shows so.
    filter: [(json) => json === '{}', (name) => `${name} is not a filter of the audit`],
    ...(view === 'activity' && { kind }),
  };
}

/** The first filter that cannot be read. A view that left it out would answer another question. */
export function linkProblem(search: URLSearchParams, view: string): LinkProblem | undefined {
  for (const [name, [isValid, message]] of Object.entries(rulesOf(view))) {
    const [text, ...more] = search.getAll(name);
    if (more.length > 0) return { name, message: auditMessages.repeated(`"${name}"`) };
    if (text && !isValid(text)) return { name, message: message(`"${name}"`) };
  }
  return undefined;
}
