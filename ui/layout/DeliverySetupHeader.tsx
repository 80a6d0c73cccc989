import type { ReactElement, ReactNode } from 'react';
import { PageHeader, RouteTabs } from '../components/PageHeader.tsx';

const TABS = [
  { to: '/destinations', label: 'Destinations' },
  { to: '/calendars', label: 'Calendars' },
];

/** Destinations and calendars share one entry of the menu. */
export function DeliverySetupHeader({ actions }: { actions: ReactNode }): ReactElement {
  return (
    <>
      <PageHeader
        title="Delivery Setup"
        subtitle="Where reports can go beside mail, and which days are working days."
        actions={actions}
      />
      <RouteTabs label="Sections" tabs={TABS} />
    </>
  );
}
