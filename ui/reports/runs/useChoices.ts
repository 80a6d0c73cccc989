import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { Choice, ChoiceList } from '../../../contracts/choices.ts';
import { useSettled } from '../sql/useSettled.ts';

const TYPING_PAUSE_MS = 250;

/** Where one field's choices come from. */
export interface ChoiceSource {
  /** Changes whenever the choices may have, as with an earlier choice. */
  key: string;
  /** Says what must be filled in first. Nothing is loaded meanwhile. */
  waiting?: string;
  /** `chosen` are the field's values, whose labels are wanted. */
  load: (q: string, chosen: string[], signal: AbortSignal) => Promise<ChoiceList>;
}

/** What the server said of the values that the field had when its choices were loaded. */
export interface Verdict {
  /** Each under the value as the field has it. */
  found: Choice[];
  unknown: string[];
}

interface Choices {
  /** The first matches. Those of an earlier text stay until the new ones have come. */
  matches: Choice[];
  total: number;
  /** Whether they are the matches of the text as it is now. */
  isCurrent: boolean;
  verdict: Verdict | undefined;
  error: Error | null;
  retry: () => void;
}

/** The server finds the choice 10.50 for the value 10.5, and answers with its own spelling. */
function verdictOn(values: string[], chosen: Choice[]): Verdict {
  const labels = new Map(chosen.map(({ value, label }) => [value, label]));
  const given = new Set(values);
  const respelled = chosen.filter(({ value }) => !given.has(value));
  const verdict: Verdict = { found: [], unknown: [] };
  for (const value of values) {
    const label =
      labels.get(value) ?? respelled.find((each) => Number(each.value) === Number(value))?.label;
    if (label === undefined) verdict.unknown.push(value);
    else verdict.found.push({ value, label });
  }
  return verdict;
}

/** Each load queries the database, so none is repeated when the screen is refreshed. */
const ONCE = { staleTime: 'static', gcTime: 0 } as const;

/** Loads a field's choices, and has the server search them as someone types. */
export function useChoices(source: ChoiceSource, values: string[], text: string): Choices {
  const field = useId();
  const isSettled = useSettled(source.key, TYPING_PAUSE_MS) === source.key;
  const enabled = isSettled && source.waiting === undefined;
  const first = useQuery({
    ...ONCE,
    enabled,
    queryKey: ['choices', field, source.key],
    async queryFn({ signal }) {
      const list = await source.load('', values, signal);
      return { ...list, verdict: verdictOn(values, list.chosen) };
    },
  });

  const typed = text.trim();
  const q = useSettled(typed, TYPING_PAUSE_MS);
  const isSearch = typed !== '' && q !== '' && first.data !== undefined;
  const search = useQuery({
    ...ONCE,
    enabled: enabled && isSearch,
    queryKey: ['choices', field, source.key, q],
    queryFn: ({ signal }) => source.load(q, [], signal),
    placeholderData: q === '' ? undefined : keepPreviousData,
  });

  const shown = isSearch ? search : first;
  const list = shown.data ?? first.data;
  return {
    matches: list?.choices ?? [],
    total: list?.total ?? 0,
    isCurrent: shown.isSuccess && !shown.isPlaceholderData && (typed === '' || typed === q),
    verdict: first.data?.verdict,
    error: shown.error,
    retry: () => void shown.refetch(),
  };
}
