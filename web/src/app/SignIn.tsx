import { useState } from 'preact/hooks';
import { signIn } from '../api/session';
import { capitalise } from '../lib/format';
import { Field } from '../ui/controls';
import { Form, textOf } from '../ui/forms';
import { Panel } from '../ui/layout';
import { Callout } from '../ui/states';

export function SignIn({ problem }: { problem?: string }) {
  const [hasTried, setTried] = useState(false);
  const submit = (form: FormData) => {
    setTried(true);
    return signIn(textOf(form, 'token'));
  };
  return (
    <main class="sign-in">
      <h1 class="brand">
        <img src="/favicon.svg" alt="" /> ssdlab
      </h1>
      <Panel>
        <Form submit={submit} verb="Sign in">
          <Field label="Token" hint="The first ones are operator.token and viewer.token, in the daemon's data folder.">
            <input name="token" type="password" autocomplete="current-password" required autofocus />
          </Field>
          {problem && !hasTried && <Callout tone="bad">{capitalise(problem)}</Callout>}
        </Form>
      </Panel>
    </main>
  );
}
