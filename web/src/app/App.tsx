import { useEffect, useState } from 'preact/hooks';
import { identity, messageOf } from '../api/client';
import { followOtherTabs, followSignInLink, resumeSession } from '../api/session';
import { useStore } from '../lib/store';
import { toast, Toasts } from '../ui/Toasts';
import { Shell } from './Shell';
import { SignIn } from './SignIn';

export function App() {
  const me = useStore(identity);
  const [start, setStart] = useState<{ problem?: string }>();
  useEffect(() => {
    const settle = (attempt: Promise<unknown>) =>
      attempt.then(
        () => setStart({}),
        (error) => setStart({ problem: messageOf(error) }),
      );
    void settle(resumeSession());
    followOtherTabs(({ name }) => toast(`Another tab has signed in as ${name}, so this one has too.`, 'warning'));
    // Pasting a sign-in link into an open page changes only the fragment.
    addEventListener('hashchange', () => void settle(followSignInLink()));
  }, []);

  if (!start) return null;
  return (
    <>
      {me ? <Shell me={me} /> : <SignIn problem={start.problem} />}
      <Toasts />
    </>
  );
}
