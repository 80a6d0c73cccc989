import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Choice } from '../../../contracts/choices.ts';
import { shorten } from '../../../contracts/shorten.ts';
import { useFormCheck, useFormWait } from '../../components/form-checks.ts';

const SHOWN_LENGTH = 60;

/** The one choice that has the text as its label, or else the only match. */
function meantBy(text: string, matches: Choice[]): Choice | undefined {
  const exact = matches.filter(({ label }) => label === text);
  const alike = matches.filter(({ label }) => label.toLowerCase() === text.toLowerCase());
  return [exact, alike, matches].find((each) => each.length === 1)?.[0];
}

function whyNot(text: string, matches: Choice[]): string {
  const quoted = `"${shorten(text, SHOWN_LENGTH)}"`;
  if (matches.length > 0) return `Several choices match ${quoted}. Pick one from the list.`;
  return `No choice matches ${quoted}. Pick one, or delete the text.`;
}

interface Typing {
  /** What was typed and is no value yet. */
  text: string;
  /** Those of this text, once they are known. */
  matches: Choice[] | undefined;
  /** Must also clear the text. */
  onTake: (value: string) => void;
}

interface TypedChoice {
  /** For Enter. */
  take: () => void;
  /** For when the focus goes. */
  leave: () => void;
  problem: string | undefined;
  input: RefObject<HTMLInputElement | null>;
}

/** Turns typed text into the choice that it means. Until it has, the form around is not sent. */
export function useTypedChoice({ text, matches, onTake }: Typing): TypedChoice {
  const typed = text.trim();
  const input = useRef<HTMLInputElement>(null);
  const [finished, setFinished] = useState('');
  if (finished !== '' && finished !== typed) setFinished('');
  const take = (): void => setFinished(typed);

  /** A message or a chip that appears during a click would move what is being clicked. */
  function leave(): void {
    if (!document.documentElement.matches(':active')) return take();
    addEventListener('mouseup', take, { once: true, capture: true });
  }

  const isFinished = typed !== '' && finished === typed;
  const found = isFinished ? matches : undefined;
  const meant = found && meantBy(typed, found)?.value;
  const takeMeant = useEffectEvent(onTake);
  useEffect(() => {
    if (meant !== undefined) takeMeant(meant);
  }, [meant]);

  const problem = found && meant === undefined ? whyNot(typed, found) : undefined;
  useFormWait(isFinished && problem === undefined);
  useFormCheck(() => {
    take();
    return typed === '' ? null : input.current;
  });
  return { take, leave, problem, input };
}
