import { serve } from '../../../warehouse/processes/serve.ts';
import { packError, type PackedError } from './errors.ts';
import { STEPS, type Steps } from './steps.ts';

export interface Order {
  step: keyof Steps;
  input: unknown;
}
export type Reply = ({ value: unknown } | { error: PackedError }) & { rss: number };

serve(async ({ step, input }: Order): Promise<Reply> => {
  try {
    return { value: await STEPS[step](input as never), rss: process.memoryUsage.rss() };
  } catch (error) {
    return { error: packError(error), rss: process.memoryUsage.rss() };
  }
});
