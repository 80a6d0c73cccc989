import { resourceType } from '../../../contracts/grants.ts';
import type { SubjectType } from '../subjects.ts';

export type PickerName = 'person' | 'about' | 'resource';

/** The views in which a picker also takes a group, or a folder. */
const WIDER_IN: Record<PickerName, string[]> = {
  person: ['access', 'changes'],
  about: ['activity'],
  resource: ['activity', 'access', 'changes'],
};

/** What a picker offers, and so what its parameter in the link may name. */
export function typesFor(name: PickerName, view: string): SubjectType[] {
  const isWider = WIDER_IN[name].includes(view);
  if (name !== 'resource') return isWider ? ['user', 'group'] : ['user'];
  if (view === 'activity') return [...resourceType.options, 'folder', 'calendar', 'destination'];
  return isWider ? [...resourceType.options, 'folder'] : resourceType.options;
}
