import type { ErrorBody } from '../../contracts/errors.ts';

/** A request that failed. `status` is 0 when the server gave no answer. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  readonly code: string;
  /** Messages by field. */
  readonly errors: Record<string, string>;
  readonly details: Record<string, unknown>;

  constructor(status: number, body: Partial<ErrorBody> = {}) {
    super(body.message || `HTTP error! status: ${status}`);
    this.status = status;
    this.code = body.code ?? 'http_error';
    this.errors = body.errors ?? {};
    this.details = body.details ?? {};
  }
}

export function unreachable(): ApiError {
  const message = 'The server is unreachable. Please try again when it is back.';
  return new ApiError(0, { code: 'unreachable', message });
}

export function timedOut(): ApiError {
  const message = 'The server did not answer in time. Please try again.';
  return new ApiError(0, { code: 'timed_out', message });
}

/** Whether the server turned the request down, so that it surely had no effect. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status >= 400 && error.status < 500;
}

/** A refusal speaks for itself. Any other failure is worded as `fallback`, where there is one. */
export function failureMessage(error: unknown, fallback?: string): string {
  if (fallback && !isRefusal(error)) return fallback;
  return error instanceof Error ? error.message : String(error);
}
