/** @param {number} seconds */
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/**
 * Makes a read that shows its result unless one that began later has done so, since replies can overtake each other.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(result: T) => void} show
 */
export function inOrder(read, show) {
  let [begun, shown] = [0, 0];
  return async () => {
    const turn = ++begun;
    const result = await read();
    if (turn < shown) return;
    shown = turn;
    show(result);
  };
}

/**
 * Repeats some work for as long as the page is open, and rests while it is out of sight.
 * @param {() => Promise<number | void>} work It may return a longer pause, in seconds.
 */
export async function everySecond(work) {
  for (;;) await sleep((!document.hidden && (await work())) || 1);
}
