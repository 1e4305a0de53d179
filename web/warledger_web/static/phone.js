// Every form works without this. It adds the steppers, keeps what was typed on the phone, sends a form without
// leaving the page so that lost Wi-Fi loses nothing, and keeps a page up to date with other phones.
"use strict";

const DRAFT_HOURS = 12;
const PATIENCE_MS = 15000;
const IDLE_MS = 400;
const PROXY_ERRORS = [502, 503, 504];
const pageOf = (url) => url.pathname + url.search;
const main = () => document.querySelector("main");
let shown = pageOf(location);
let place = location.hash;
let isSending = false;

// Messages

function dismiss() {
  document.querySelectorAll(".toast").forEach((toast) => toast.remove());
}

// `buttons` are functions, by their labels.
function say(text, { isAlarm = false, buttons = {} } = {}) {
  dismiss();
  const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const toast = made("div", { className: "toast" });
  toast.classList.toggle("alarm", isAlarm);
  toast.classList.toggle("asking", Object.keys(buttons).length > 1);
  toast.setAttribute("role", "alert");
  toast.append(made("div", { textContent: text }));
  for (const [label, act] of Object.entries(buttons)) toast.append(made("button", { textContent: label, onclick: act }));
  toast.append(made("a", { className: "dismiss", href: shown, textContent: "×", ariaLabel: "Dismiss" }));
  document.body.append(toast);
}

// Drafts. A browser may refuse to store anything, and then there are none.

function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const draftName = (form) => `draft ${main().dataset.campaign} ${form.getAttribute("action")}`;

function keepDraft(form) {
  if (!form?.hasAttribute("data-draft")) return;
  const fields = [...new FormData(form)].filter(([name]) => name !== "token");
  const draft = { at: Date.now(), fields };
  stored((storage) => storage.setItem(draftName(form), JSON.stringify(draft)));
}

function dropDraft(form) {
  stored((storage) => storage.removeItem(draftName(form)));
}

// A draft may be of another game, so it takes the place of a fresh form unasked only if that same page has come back.
function offerDraft() {
  const form = document.querySelector("form[data-draft]");
  const draft = form && stored((storage) => JSON.parse(storage.getItem(draftName(form))));
  if (!draft || main().classList.contains("fresh")) return;
  if (!(Date.now() - draft.at < DRAFT_HOURS * 3600000)) return dropDraft(form);
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return restoreDraft(form, draft);
  const time = new Date(draft.at).toLocaleTimeString([], { timeStyle: "short" });
  const throwAway = () => {
    dropDraft(form);
    dismiss();
  };
  const buttons = { "Go on with it": () => restoreDraft(form, draft), "Throw it away": throwAway };
  say(`You began this form at ${time}, and did not record it.`, { buttons });
}

// The server draws the form again from the draft, since it may have had more units than a fresh one.
async function restoreDraft(form, draft) {
  const body = new URLSearchParams([...draft.fields, ["token", form.elements.token.value], ["edit", "yes"]]);
  const answer = await load(form.getAttribute("action"), { method: "POST", body });
  if (!answer?.response.ok) return;
  show(answer.page);
  const startAgain = () => {
    dropDraft(form);
    location.reload();
  };
  say("What you typed before is back.", { buttons: { "Start again": startAgain } });
}

// Loading and showing pages

async function load(address, options = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { ...options, signal: patience.signal });
    const text = await response.text();
    // A proxy says this while the server restarts. It is as if nothing had answered.
    if (PROXY_ERRORS.includes(response.status) && !text.includes("data-notice")) return null;
    return { response, text, page: new DOMParser().parseFromString(text, "text/html") };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

function show(page) {
  // A parsed page takes itself to have no scripts, so these would appear.
  page.querySelectorAll("noscript").forEach((element) => element.remove());
  document.title = page.title;
  document.body.replaceWith(page.body);
}

function moveTo(url, how) {
  [shown, place] = [pageOf(url), ""];
  history[how]({}, "", shown);
}

async function send(form, button) {
  const upload = form.querySelector("[data-megabytes]");
  if (upload?.files[0]?.size > upload?.dataset.megabytes * 2 ** 20) {
    return say(`The file is larger than the limit of ${upload.dataset.megabytes} MB.`, { isAlarm: true });
  }
  const fields = new FormData(form);
  if (button?.name) fields.append(button.name, button.value);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  keepDraft(form);
  form.setAttribute("aria-busy", "true");
  const answer = await load(form.getAttribute("action"), { method: "POST", body });
  form.removeAttribute("aria-busy");
  if (!answer) {
    const text = "The laptop did not answer. What you typed is still here, and it is safe to send again.";
    return say(text, { isAlarm: true, buttons: { "Try again": () => form.requestSubmit(button) } });
  }
  const { response, page } = answer;
  const arrived = page.querySelector("main");
  if (!arrived || (arrived.hasAttribute("data-notice") && !response.ok && !form.matches("[data-sign-in]"))) {
    const lines = arrived ? [...arrived.querySelectorAll("p")].map((line) => line.textContent) : [answer.text];
    return say(lines.join(" "), { isAlarm: true });
  }
  if (response.redirected) dropDraft(form);
  const url = new URL(response.url);
  const isSamePage = url.pathname === location.pathname && page.title === document.title;
  const top = scrollY;
  moveTo(url, isSamePage ? "replaceState" : "pushState");
  show(page);
  if (!response.redirected) keepDraft(document.querySelector("form[data-draft]"));
  scrollTo(0, isSamePage ? top : 0);
  const fault = document.querySelector("[aria-invalid], .fault[id]");
  fault?.closest("details")?.setAttribute("open", "");
  fault?.scrollIntoView({ block: "center" });
  (document.querySelector(":is(input, select, textarea)[aria-invalid]") ?? main()).focus({ preventScroll: true });
}

// Following other phones

const addresses = (part) => [...part.querySelectorAll("form")].map((form) => form.getAttribute("action")).join();

function patch(page) {
  const parts = (root) => [...root.querySelectorAll("[data-part]")];
  const names = (root) => parts(root).map((part) => part.dataset.part).join();
  const [old, fresh] = [main(), page.querySelector("main")];
  fresh.classList.remove("fresh");
  const [oldTab, freshTab] = [document, page].map((root) => root.querySelector("nav a"));
  if (oldTab && freshTab && oldTab.textContent !== freshTab.textContent) oldTab.replaceWith(freshTab);
  fresh.querySelectorAll("noscript").forEach((element) => element.remove());
  if (!names(old) || names(old) !== names(fresh)) return old.replaceWith(fresh);
  // Only what has changed is touched, so that a tap or a half-made choice is not lost.
  const freshParts = parts(fresh);
  parts(old).forEach((part, index) => {
    const freshPart = freshParts[index];
    if (!part.hasAttribute("aria-live")) {
      if (!part.isEqualNode(freshPart)) part.replaceWith(freshPart);
    } else if (part.textContent !== freshPart.textContent || addresses(part) !== addresses(freshPart)) {
      part.replaceChildren(...freshPart.childNodes);
    }
  });
  old.dataset.version = fresh.dataset.version;
}

async function catchUp() {
  const [before, asked] = [main(), shown];
  const latest = await load("/version");
  if (!latest?.response.ok || latest.text === before.dataset.version) return;
  const answer = await load(shown);
  if (!answer || isSending || main() !== before || shown !== asked) return;
  if (answer.response.redirected || answer.response.status === 404) location.replace(answer.response.url);
  else if (answer.response.ok) patch(answer.page);
}

async function follow() {
  const interval = Number(main().dataset.follow);
  if (interval && !document.hidden && !isSending) await catchUp();
  setTimeout(follow, interval || IDLE_MS);
}

// Not every browser opens a closed trail that a link leads into.
function openTrail() {
  const trail = document.getElementById(location.hash.slice(1));
  for (let fold = trail?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  trail?.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const step = event.target.closest("[data-step]");
  if (step) {
    const input = step.parentElement.querySelector("input");
    input.stepUp(Number(step.dataset.step));
    keepDraft(input.form);
  } else if (event.target.closest(".dismiss")) {
    event.preventDefault();
    dismiss();
  }
});

document.addEventListener("input", (event) => keepDraft(event.target.form));

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-redraws]")) target.form.requestSubmit(target.form.querySelector(".redraw"));
});

document.addEventListener("submit", async (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  if (isSending) return;
  if (unsentTaps().length) return say("Some taps have not been sent yet. Try again once they have.", { isAlarm: true });
  isSending = true;
  try {
    await send(event.target, event.submitter);
  } finally {
    isSending = false;
  }
});

// A link's secret follows its #, which the browser keeps to itself. It is sent in a form, and taken out of the history.
function signIn() {
  const form = document.querySelector("[data-sign-in]");
  if (!form || location.hash.length < 2) return;
  form.elements.link.value = location.hash.slice(1);
  history.replaceState({}, "", shown);
  form.submit();
}

addEventListener("hashchange", () => (document.querySelector("[data-sign-in]") ? signIn() : openTrail()));
addEventListener("popstate", () => {
  // Going to a trail and back is only a change of place within one page.
  if (pageOf(location) !== shown || (location.hash === place && !main().hasAttribute("data-notice"))) location.reload();
  place = location.hash;
});

document.documentElement.classList.add("scripted");
signIn();
openTrail();
offerDraft();
follow();
