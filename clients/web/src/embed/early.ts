/** The page that frames the app may speak as soon as the frame has loaded, which is before the app runs. */

const MOST_HELD = 16;
const held: MessageEvent[] = [];

function hold(message: MessageEvent): void {
  if (message.source === parent && held.length < MOST_HELD) held.push(message);
}

export function holdMessages(): void {
  addEventListener("message", hold);
}

/** Stops holding the parent's messages, and returns those that came. */
export function takeHeldMessages(): MessageEvent[] {
  removeEventListener("message", hold);
  return held.splice(0);
}
