// Taps in a live battle. They come faster than answers do, so each has a key of its own and waits its turn. They wait in
// the phone's storage, since a page may be dropped at any time, and whichever page is opened next goes on sending them.
// It uses the functions of phone.js.
"use strict";

const DOUBLE_TAP_MS = 350;
const RETRY_MS = 1500;
const inMemory = {}; // For a browser that refuses to store anything.
let lastTap = { what: "", at: 0 };
let isSendingTaps = false;

const freshKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
const listName = (list) => `${list} ${main().dataset.campaign}`;
const kept = (list) => stored((storage) => JSON.parse(storage.getItem(listName(list)))) ?? inMemory[list] ?? [];

function keep(list, items) {
  inMemory[list] = items;
  stored((storage) => storage.setItem(listName(list), JSON.stringify(items)));
}

function unsentTaps() {
  return kept("taps");
}

function takeTap(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  const what = [fields.get("by"), button.name, button.value].join();
  if (what === lastTap.what && Date.now() - lastTap.at < DOUBLE_TAP_MS) return;
  lastTap = { what, at: Date.now() };
  const key = freshKey();
  fields.set("key", key);
  fields.set(button.name, button.value);
  form.elements.count.value = 1;
  if (form.elements.ignored) form.elements.ignored.checked = false;
  const tap = { key, body: String(fields), address: form.getAttribute("action"), label: button.getAttribute("aria-label") };
  keep("taps", [...unsentTaps(), tap]);
  if (document.querySelector("[data-stalled]")) sayUnsent();
  sendTaps();
}

// Every tap counts, so a player who taps again because nothing has happened can take that one back.
function sayUnsent() {
  const taps = unsentTaps();
  const takeBack = () => {
    keep("taps", unsentTaps().slice(0, -1));
    sayUnsent();
  };
  // The first may have arrived already, so it cannot be taken back here.
  const buttons = taps.length > 1 ? { "Take back the last": takeBack } : {};
  say(`Not sent yet (${taps.length}): ${taps.map((tap) => tap.label).join("; ")}. It will keep trying.`, { isAlarm: true, buttons });
  document.querySelector(".toast").dataset.stalled = "yes";
}

// It stays, through other taps and other pages, until the player says that they have read it.
function sayRefused() {
  const forget = () => {
    keep("refused taps", []);
    dismiss();
  };
  if (kept("refused taps").length) say(kept("refused taps").join(" "), { isAlarm: true, buttons: { "I have seen this": forget } });
}

async function sendTaps() {
  if (isSendingTaps) return;
  isSendingTaps = true;
  for (let tap; (tap = unsentTaps()[0]); ) {
    const answer = await load(tap.address, { method: "POST", body: new URLSearchParams(tap.body) });
    if (!answer || answer.response.status === 429 || answer.response.status === 503) {
      sayUnsent();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } else {
      keep("taps", unsentTaps().filter((other) => other.key !== tap.key));
      showTap(tap, answer);
    }
  }
  isSendingTaps = false;
}

function showTap(tap, { response, page, text }) {
  const isAtItsTable = new URL(tap.address, location).pathname === location.pathname;
  dismiss();
  if (!response.redirected) {
    const causes = [...page.querySelectorAll("main [role=alert] p, main[data-notice] p")].map((line) => line.textContent);
    keep("refused taps", [...kept("refused taps"), `Not recorded: ${tap.label}. ${causes.join(" ") || (page.title ? "" : text)}`]);
  } else if (isAtItsTable) {
    moveTo(new URL(response.url), "replaceState");
    if (!page.querySelector("[data-taps]")) show(page);
  }
  if (isAtItsTable && page.querySelector("[data-taps]")) patch(page);
  sayRefused();
}

document.addEventListener(
  "submit",
  (event) => {
    if (!event.target.matches("[data-taps]") || !["wound", "lose", "tally", "guest-score"].includes(event.submitter?.name)) return;
    event.preventDefault();
    event.stopPropagation();
    takeTap(event.target, event.submitter);
  },
  { capture: true },
);

if (main().dataset.campaign) {
  sayRefused();
  sendTaps();
}
