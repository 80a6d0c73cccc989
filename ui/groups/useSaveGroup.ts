import { useRef } from 'react';
import { useNotify } from 'react-admin';
import type { Group } from '../../contracts/groups.ts';
import { MAX_MEMBER_CHANGES } from '../../contracts/limits.ts';
import { ApiError, failureMessage } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';
import { useSave } from '../api/hooks.ts';
import { formatNumber } from '../components/format.ts';

type Draft = Pick<Group, 'name' | 'memberIds' | 'attributes'>;

interface Step {
  add: string[];
  remove: string[];
}

function without(ids: string[], others: string[]): string[] {
  const left = new Set(others);
  return ids.filter((id) => !left.has(id));
}

/** Cuts a change of members into steps that the server takes. Those who leave go first. */
function stepsOf({ add, remove }: Step): Step[] {
  const steps: Step[] = [];
  for (let start = 0; start < remove.length + add.length; start += MAX_MEMBER_CHANGES) {
    const end = start + MAX_MEMBER_CHANGES;
    steps.push({
      remove: remove.slice(start, end),
      add: add.slice(Math.max(0, start - remove.length), Math.max(0, end - remove.length)),
    });
  }
  return steps;
}

function sizeOf(steps: Step[]): string {
  return formatNumber(steps.reduce((sum, { add, remove }) => sum + add.length + remove.length, 0));
}

/**
 * Saves a group's form, tells the outcome in a toast, and gives the ids of those whom it took out.
 * After a conflict, those who were added and removed here are applied to the other person's members,
 * so that nobody whom they removed comes back.
 */
export function useSaveGroup(group?: Group): (draft: Draft) => Promise<string[]> {
  const save = useSave('groups', group);
  const { changeMembers } = useActions();
  const notify = useNotify();
  const opened = useRef(group?.memberIds ?? []);
  const stored = useRef(opened.current);

  async function saveFirst(draft: Draft, step: Step = { add: [], remove: [] }): Promise<Group> {
    const memberIds = [...new Set([...without(stored.current, step.remove), ...step.add])].sort();
    try {
      return await save({ ...draft, memberIds });
    } catch (error) {
      if (error instanceof ApiError && error.code === 'stale_version') {
        stored.current = (error.details.latest as Group).memberIds;
        delete error.errors.memberIds;
      }
      throw error;
    }
  }

  return async (draft) => {
    const remove = without(opened.current, draft.memberIds);
    const steps = stepsOf({ remove, add: without(draft.memberIds, opened.current) });
    const { id } = await saveFirst(draft, steps[0]);
    let done = 1;
    try {
      for (const step of steps.slice(1)) {
        await changeMembers(id, step);
        done++;
      }
      notify(`Group ${group ? 'updated' : 'created'} successfully!`, { type: 'success' });
    } catch (error) {
      const made = `${sizeOf(steps.slice(0, done))} of the ${sizeOf(steps)} changes to its members`;
      notify(
        `The group was saved, but only ${made} are known to be made. ${failureMessage(error)}`,
        {
          type: 'error',
          autoHideDuration: null,
        },
      );
    }
    return remove;
  };
}
