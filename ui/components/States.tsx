import { Alert, type AlertProps, Box, Button, CircularProgress, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { IconTile } from './IconTile.tsx';

export interface EmptyProps {
  title: string;
  description?: ReactNode;
  icon?: ReactNode;
}

export function EmptyState({ title, description, icon }: EmptyProps): ReactElement {
  return (
    <Box sx={{ display: 'grid', justifyItems: 'center', textAlign: 'center', px: 3, py: 5 }}>
      {icon && (
        <IconTile tone="neutral" size={44}>
          {icon}
        </IconTile>
      )}
      <Typography sx={{ mt: icon ? 1.5 : 0, fontWeight: 600 }}>{title}</Typography>
      {description && (
        <Typography variant="body2" sx={{ mt: 0.5, maxWidth: 420, color: 'text.secondary' }}>
          {description}
        </Typography>
      )}
    </Box>
  );
}

export function LoadingState({ height = 160 }: { height?: number | string }): ReactElement {
  return (
    <Box sx={{ display: 'grid', placeItems: 'center', height }}>
      <CircularProgress size={28} aria-label="Loading" />
    </Box>
  );
}

type RemedyProps = AlertProps & { remedy?: string; onRemedy: () => unknown };

/** A problem, with a button labelled `remedy` if there is something to do about it. */
export function Problem({ remedy, onRemedy, ...alert }: RemedyProps): ReactElement {
  const button = remedy && (
    <Button color="inherit" size="small" onClick={() => onRemedy()}>
      {remedy}
    </Button>
  );
  return <Alert severity="error" action={button} {...alert} />;
}

export function Warnings({ texts }: { texts: string[] }): ReactElement[] {
  return texts.map((text) => (
    <Alert key={text} severity="warning">
      {text}
    </Alert>
  ));
}

export function ErrorState(props: { error: Error; onRetry: () => unknown }): ReactElement {
  return (
    <Problem remedy="Retry" onRemedy={props.onRetry} sx={{ m: 2 }}>
      {props.error.message}
    </Problem>
  );
}

/** What is on its way from the server, such as the result of `useQuery`. */
export interface Query<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<T> {
  query: Query<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or that it is loading or has failed. Data stays up if a reload fails. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return <LoadingState />;
}
