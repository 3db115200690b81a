import { useRef } from 'preact/hooks';
import { Action } from './controls';
import { toast } from './Toasts';

/** A text to take elsewhere, such as a token or a command. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const copy = async () => {
    field.current?.select();
    // Browsers offer their clipboard API only over HTTPS, which a lab's network often lacks.
    if (isSecureContext) await navigator.clipboard.writeText(text);
    else if (!document.execCommand('copy')) throw new Error('This browser did not copy it. Press Ctrl+C.');
    toast('Copied.');
  };
  return (
    <div class="copyable" role="group" aria-label={`${label}, to copy`}>
      <div>
        <pre aria-hidden="true">{text}</pre>
        <textarea ref={field} aria-label={label} readOnly rows={1} value={text} spellcheck={false} />
      </div>
      <Action act={copy}>Copy</Action>
    </div>
  );
}
