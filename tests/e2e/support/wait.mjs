import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

// Far beyond what any test needs: it only turns a hang into a failure with a name.
const PATIENCE_MS = 120_000;

// Calls `probe` until it gives something truthy, and returns that. What it throws ends the wait.
export async function until(probe, what = String(probe), { timeoutMs = PATIENCE_MS, everyMs = 50 } = {}) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(everyMs);
  }
}
