// Taps in a live battle. They come faster than answers do, so each has a key of its own and waits its turn, and one that
// could not be sent is tried again until it has been. It uses the functions of phone.js.
"use strict";

const DOUBLE_TAP_MS = 350;
const RETRY_MS = 1500;
const unsent = [];
let lastTap = { what: "", at: 0 };
let isStalled = false;

const freshKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function takeTap(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  const what = [fields.get("by"), button.name, button.value].join();
  const isDouble = what === lastTap.what && Date.now() - lastTap.at < DOUBLE_TAP_MS;
  // Someone who taps again when nothing has happened means the same wound.
  if (isDouble || (isStalled && unsent.some((tap) => tap.what === what))) return;
  lastTap = { what, at: Date.now() };
  fields.set("key", freshKey());
  fields.set(button.name, button.value);
  form.elements.count.value = 1;
  if (form.elements.ignored) form.elements.ignored.checked = false;
  unsent.push({ what, fields, address: form.getAttribute("action"), label: button.getAttribute("aria-label") });
  if (unsent.length === 1) sendTaps();
}

async function sendTaps() {
  while (unsent.length) {
    const answer = await load(unsent[0].address, { method: "POST", body: unsent[0].fields });
    isStalled = !answer || [429, 503].includes(answer.response.status);
    if (isStalled) {
      const labels = unsent.map((tap) => tap.label).join("; ");
      say(`Not sent yet: ${labels}. Stay on this page, and it will keep trying.`, { isAlarm: true });
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } else {
      showTap(unsent.shift(), answer);
    }
  }
}

function showTap(tap, { response, page, text }) {
  if (!response.redirected) {
    const causes = [...page.querySelectorAll("main [role=alert] p, main[data-notice] p")].map((line) => line.textContent);
    if (page.querySelector("[data-taps]")) patch(page);
    return say(`Not recorded: ${tap.label}. ${causes.join(" ") || text}`, { isAlarm: true });
  }
  moveTo(new URL(response.url), "replaceState");
  if (!page.querySelector("[data-taps]")) return show(page);
  dismiss();
  patch(page);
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

addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
