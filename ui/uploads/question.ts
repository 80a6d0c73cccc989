import { type Question, question } from '../../contracts/upload-rules.ts';
import { ApiError } from '../api/api-error.ts';

export type Answers = Partial<Record<Question['field'] | 'shortRows', string>>;

/** The doubt behind a refusal, if that is what it was. */
export function questionIn(error: unknown): Question | undefined {
  return error instanceof ApiError ? question.safeParse(error.details.question).data : undefined;
}
