import { move, transferableSymbol, valueSymbol } from 'piscina';
import { runTask, type Inputs, type TaskName } from './tasks.ts';

/** The input's buffer goes back with the output, to hold a later batch. */
export default function convert({
  name,
  input,
}: {
  name: TaskName;
  input: Inputs[TaskName];
}): unknown {
  try {
    const output = runTask(name, input);
    return move({
      [valueSymbol]: { output, inputBytes: input.bytes },
      [transferableSymbol]: [output.bytes.buffer, input.bytes.buffer],
    } as never);
  } catch (error) {
    // Returned and not thrown, so that the pool can tell it from a failure of the thread itself.
    return { error };
  }
}
