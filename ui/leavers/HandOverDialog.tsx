import type { ReactElement } from 'react';
import { Paged } from '../components/Paged.tsx';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { HandOver, type Person } from './HandOver.tsx';

const TITLE = 'Hand Over Reports';

/** For everything in one person's care, whether or not they are leaving. */
export function HandOverDialog(props: { person: Person; onClose: () => void }): ReactElement {
  return (
    <ViewDialog title={TITLE} onClose={props.onClose}>
      <HandOver isAsked withEditable person={props.person} />
    </ViewDialog>
  );
}

/** For what these people may no longer edit. */
export function LeaversDialog(props: { leavers: Person[]; onClose: () => void }): ReactElement {
  return (
    <ViewDialog title={TITLE} onClose={props.onClose}>
      <Paged items={props.leavers} perPage={5}>
        {(shown) => shown.map((person) => <HandOver isAsked key={person.id} person={person} />)}
      </Paged>
    </ViewDialog>
  );
}
