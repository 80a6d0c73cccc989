import type { ReactElement, ReactNode } from 'react';
import { Paged } from '../components/Paged.tsx';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { HandOver, type Person } from './HandOver.tsx';
import { HandOverGuard } from './HandOverGuard.tsx';

function Frame(props: { onClose: () => void; children: ReactNode }): ReactElement {
  return (
    <HandOverGuard onClose={props.onClose}>
      {(close) => (
        <ViewDialog title="Hand Over Reports" onClose={close}>
          {props.children}
        </ViewDialog>
      )}
    </HandOverGuard>
  );
}

/** For everything in one person's care, whether or not they are leaving. */
export function HandOverDialog(props: { person: Person; onClose: () => void }): ReactElement {
  return (
    <Frame onClose={props.onClose}>
      <HandOver isAsked withEditable person={props.person} />
    </Frame>
  );
}

/** For what these people may no longer edit. */
export function LeaversDialog(props: { leavers: Person[]; onClose: () => void }): ReactElement {
  return (
    <Frame onClose={props.onClose}>
      <Paged items={props.leavers} perPage={5}>
        {(shown) => shown.map((person) => <HandOver isAsked key={person.id} person={person} />)}
      </Paged>
    </Frame>
  );
}
