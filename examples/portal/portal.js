import { embed } from "./embed.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const nameField = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

/**
 * Calls the portal's own backend. The session is kept for each tab, so that one person can be three users.
 * @param {string} path
 * @param {Record<string, string>} [fields]
 */
async function call(path, fields) {
  const headers = { "X-Session": sessionStorage.session ?? "" };
  const reply = await fetch(path, { method: "POST", headers, body: new URLSearchParams(fields) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

/** @param {{ url: string, room: string, playerId: string }} seat */
function play(seat) {
  // A reload of this page returns to the game.
  sessionStorage.seat = JSON.stringify(seat);
  [form.hidden, frame.hidden] = [true, false];
  const leave = () => {
    game.close();
    sessionStorage.removeItem("seat");
    [form.hidden, frame.hidden] = [false, true];
  };
  const game = embed(frame, {
    url: seat.url,
    room: seat.room,
    language: document.documentElement.lang,
    getToken: async () => (await call("token")).token,
    onMessage(message) {
      if (message.type === "gameStarted") status.textContent = "The game is on.";
      if (message.type === "gameEnded") {
        const own = message.standings.find(({ playerIds }) => playerIds.includes(seat.playerId));
        status.textContent = own?.place ? `You finished in place ${own.place}.` : "The game is over.";
      }
      if (message.type === "leave") leave();
    },
    onError(failure) {
      status.textContent = String(failure);
      leave();
    },
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.inert = true;
  status.textContent = "Waiting for a table…";
  try {
    if (sessionStorage.name !== nameField.value) {
      sessionStorage.session = (await call("sign-in", { name: nameField.value })).session;
      sessionStorage.name = nameField.value;
    }
    play(await call("seat"));
  } catch (failure) {
    sessionStorage.clear();
    status.textContent = String(failure);
  }
  form.inert = false;
});

if (sessionStorage.seat) play(JSON.parse(sessionStorage.seat));
