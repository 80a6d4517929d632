// Talking to the command, which holds all the work, so that a reload loses none.

const GONE = "htmlparse pick has stopped. Start it again, and open the address that it prints.";

let last = Promise.resolve();
let waiting = 0;

async function ask(name, options) {
  const reply = await fetch(`api/${name}`, options).catch(() => null);
  if (!reply || reply.status === 403) throw new Error(GONE);
  const answer = await reply.json();
  if (!reply.ok) throw Object.assign(new Error(answer.problem), { kind: answer.kind });
  return answer;
}

export const get = (name) => ask(name);

export const post = (name, body = {}) =>
  ask(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

/** Run `task` once those before it have ended, so that changes arrive in the order they were made. */
export function inTurn(task) {
  document.body.ariaBusy = ++waiting > 0;
  const result = last.then(task).finally(() => (document.body.ariaBusy = --waiting > 0));
  last = result.catch(() => {});
  return result;
}
