import { type ComponentProps, type ReactNode, Suspense, useState } from 'react';
import { onDemand } from '../components/onDemand.tsx';

const SendNowDialog = onDemand(() => import('./SendNowDialog.tsx'));

type Waiting = ComponentProps<typeof SendNowDialog>['delivery'];

/** The dialog outlives its button, which goes when the wait ends by itself. */
export function useSendNow(): { open: (delivery: Waiting) => void; dialog: ReactNode } {
  const [delivery, setDelivery] = useState<Waiting>();
  const dialog = delivery && (
    <Suspense>
      <SendNowDialog delivery={delivery} onClose={() => setDelivery(undefined)} />
    </Suspense>
  );
  return { open: setDelivery, dialog };
}
