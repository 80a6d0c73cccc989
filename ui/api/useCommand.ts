import { useMutation } from '@tanstack/react-query';
import { useNotify } from 'react-admin';
import { failureMessage } from './api-error.ts';
import { refreshAll } from './query-client.ts';

interface Messages<Result> {
  success?: string | ((result: Result) => string);
  /** For a failure that the server did not explain. */
  failure?: string;
}

export interface Command<Input> {
  run: (input: Input) => void;
  isPending: boolean;
}

/** An action behind a button: runs it, reloads the screen, and tells the outcome in a toast. */
export function useCommand<Input = void, Result = unknown>(
  action: (input: Input) => Promise<Result>,
  { success, failure }: Messages<Result> = {},
): Command<Input> {
  const notify = useNotify();
  const { mutate, isPending } = useMutation({
    mutationFn: action,
    onSuccess(result) {
      if (!success) return;
      notify(typeof success === 'string' ? success : success(result), { type: 'success' });
    },
    onError: (error) => notify(failureMessage(error, failure), { type: 'error' }),
    onSettled: refreshAll,
  });
  return { run: mutate, isPending };
}
