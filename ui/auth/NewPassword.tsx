import type { ReactElement } from 'react';
import { PasswordInput } from 'react-admin';
import { z } from 'zod';
import { authMessages } from '../../contracts/auth.ts';
import { MIN_PASSWORD_LENGTH } from '../../contracts/limits.ts';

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
      <PasswordInput
        source="password"
        label={label}
        autoComplete="new-password"
        helperText={`Use ${MIN_PASSWORD_LENGTH} characters or more.`}
      />
      <PasswordInput
        source="confirmPassword"
        label="Confirm Password"
        autoComplete="new-password"
      />
    </>
  );
}
