/** @param {number} seconds */
export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/**
 * Repeats some work for as long as the page is open, and rests while it is out of sight.
 * @param {() => Promise<number | void>} work It may return a longer pause, in seconds.
 */
export async function everySecond(work) {
  for (;;) await sleep((!document.hidden && (await work())) || 1);
}
