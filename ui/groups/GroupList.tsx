import type { ReactElement } from 'react';
import { PageHeader } from '../components/PageHeader.tsx';

export default function GroupList(): ReactElement {
  return <PageHeader title="Groups" subtitle="" />;
}
