import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Choice } from '../../contracts/choices.ts';
import { shorten } from '../../contracts/shorten.ts';
import { useFormCheck, useFormWait } from './form-checks.ts';

const SHOWN_LENGTH = 60;

export interface NamedChoice extends Choice {
  /** What may be typed in place of the label, such as a person's address. */
  otherNames?: string[];
}

export function isNamed({ label, otherNames = [] }: NamedChoice, text: string): boolean {
  return [label, ...otherNames].some((name) => name.toLowerCase() === text.toLowerCase());
}

/** The one choice that has the text as its name, or else the only match. */
function meantBy(
  text: string,
  matches: NamedChoice[],
  needsWholeName: boolean,
): Choice | undefined {
  const exact = matches.filter(({ label }) => label === text);
  const alike = matches.filter((each) => isNamed(each, text));
  return [exact, alike, needsWholeName ? [] : matches].find((each) => each.length === 1)?.[0];
}

function whyNot(text: string, matches: Choice[]): string {
  const quoted = `"${shorten(text, SHOWN_LENGTH)}"`;
  if (matches.length > 1) return `Several choices match ${quoted}. Pick one from the list.`;
  if (matches.length > 0) return `${quoted} is not chosen yet. Pick from the list, or delete it.`;
  return `No choice matches ${quoted}. Pick one, or delete the text.`;
}

interface Typing {
  /** What was typed and is no value yet. */
  text: string;
  /** Those of this text, once they are known. */
  matches: NamedChoice[] | undefined;
  /** A part of a name is not taken, even if only one choice has it. */
  needsWholeName?: boolean;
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
export function useTypedChoice(typing: Typing): TypedChoice {
  const { text, matches, needsWholeName = false, onTake } = typing;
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
  const meant = found && meantBy(typed, found, needsWholeName)?.value;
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
