import { useState } from 'preact/hooks';
import { change, identity } from '../../api/client';
import { useList } from '../../api/resource';
import type { Token } from '../../api/types';
import { capitalise, formatTime, joinParts } from '../../lib/format';
import { Badge } from '../../ui/badges';
import { Field, Options, type Option } from '../../ui/controls';
import { Copyable } from '../../ui/Copyable';
import { deleteColumn } from '../../ui/deleteColumn';
import { Dialog, DialogButton, textOf } from '../../ui/forms';
import { Page, Panel } from '../../ui/layout';
import { Callout, Loaded } from '../../ui/states';
import { figureColumn, Table, type Column } from '../../ui/Table';

type NewToken = Token & { token: string };

const ROLES: Option[] = [
  ['viewer', 'Viewer: sees everything, changes nothing'],
  ['operator', 'Operator: runs the lab, and can erase drives'],
  ['agent', 'Agent: for a test bench'],
];

const COLUMNS: Column<Token>[] = [
  {
    title: 'Name',
    sort: ({ name }) => name,
    cell: ({ name }) => [name, ' ', name === identity.value?.name && <Badge tone="info">You</Badge>],
  },
  {
    title: 'Role',
    sort: ({ role }) => role,
    cell: ({ role, bench }) => joinParts(capitalise(role), bench && `only for ${bench}`),
  },
  {
    title: 'Made by',
    sort: ({ created_by }) => created_by,
    kind: 'optional',
    cell: ({ created_by }) => created_by ?? 'the first start',
  },
  figureColumn('Made', (token) => token.created_at, formatTime, 'optional number'),
  deleteColumn('/tokens', 'Whoever uses it is signed out at once.', { verb: 'Revoke' }),
];

function RoleFields() {
  const [role, setRole] = useState('viewer');
  return (
    <>
      <Field label="Role">
        <select name="role" value={role} onChange={(event) => setRole(event.currentTarget.value)}>
          <Options options={ROLES} />
        </select>
      </Field>
      {role === 'agent' && (
        <Field label="Bench (optional)" hint="The token then works for this bench only.">
          <input name="bench" autocomplete="off" />
        </Field>
      )}
    </>
  );
}

function Secret({ token, close }: { token: NewToken; close: () => void }) {
  const field = (label: string, value: string) => (
    <div class="stack tight">
      <strong>{label}</strong>
      <Copyable label={label} text={value} />
    </div>
  );
  return (
    <Dialog title={`The token for ${token.name}`} close={close}>
      <div class="stack">
        <Callout tone="warning">Copy it now. It cannot be shown again.</Callout>
        {field('Token', token.token)}
        {token.role !== 'agent' && field('Sign-in link', `${location.origin}/#token=${token.token}`)}
        <div class="row end">
          <button class="primary" onClick={close}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  );
}

export function TokensPage() {
  const tokens = useList<Token>('/tokens');
  const [made, setMade] = useState<NewToken | null>(null);
  const create = async (form: FormData) => {
    const order = { name: textOf(form, 'name'), role: textOf(form, 'role'), bench: textOf(form, 'bench') || undefined };
    setMade(await change<NewToken>('POST', '/tokens', order));
  };
  const actions = (
    <DialogButton label="New token…" class="primary" title="New token" verb="Make the token" submit={create}>
      <Field label="Name" hint="Who or what uses it. The audit log shows this name.">
        <input name="name" required autocomplete="off" />
      </Field>
      <RoleFields />
    </DialogButton>
  );
  return (
    <Page title="Tokens" subtitle="Give each person, script and bench a token of its own." actions={actions}>
      <Panel flush>
        <Loaded resource={tokens}>
          {(items) => <Table columns={COLUMNS} rows={items} keyOf={({ name }) => name} />}
        </Loaded>
      </Panel>
      {made && <Secret token={made} close={() => setMade(null)} />}
    </Page>
  );
}
