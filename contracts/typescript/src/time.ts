/** Waits, unless a signal ends that early, in which case it throws the signal's reason. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      forget();
      resolve();
    }, milliseconds);
    const forget = onAbort(signal, () => {
      clearTimeout(timer);
      reject(signal?.reason as Error);
    });
  });
}

/** Acts once a signal has been aborted, and returns what stops waiting for that. */
export function onAbort(signal: AbortSignal | undefined, act: () => void): () => void {
  if (signal?.aborted) act();
  else signal?.addEventListener("abort", act, { once: true });
  return () => signal?.removeEventListener("abort", act);
}

/** The pause after so many failures. It is random, so that apps which failed together do not come back together. */
export const backoff = (failures: number): number => Math.min(500 * 1.5 ** failures, 10_000) * (0.5 + Math.random());
