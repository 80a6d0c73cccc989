import type { ReactElement } from 'react';
import { z } from 'zod';
import { authMessages } from '../../contracts/auth.ts';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';
import { TextInput } from '../components/Inputs.tsx';

export const NO_PASSWORD = { password: '', confirmPassword: '' };

/** Adds the form's second password field to a contract, and leaves it out of the body. */
export function confirmed<Body>(schema: z.ZodType<Body>): z.ZodType<Body & object> {
  const matching = z
    .object({
      password: z.string(),
      confirmPassword: z.string().min(1, { error: 'Please repeat the password', abort: true }),
    })
    .refine(({ password, confirmPassword }) => password === confirmPassword, {
      path: ['confirmPassword'],
      error: authMessages.passwordsDiffer,
    })
    .transform((): object => ({}));
  return z.intersection(schema, matching);
}

export function NewPasswordInputs({ label }: { label: string }): ReactElement {
  return (
    <>
      <TextInput
        name="password"
        label={label}
        type="password"
        autoComplete="new-password"
        helperText={`Use ${MIN_PASSWORD_LENGTH} characters or more.`}
      />
      <TextInput
        name="confirmPassword"
        label="Confirm Password"
        type="password"
        autoComplete="new-password"
      />
    </>
  );
}
