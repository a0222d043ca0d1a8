// Every page works without this. It keeps one fresh while work is queued, and previews a threshold
// as it is chosen, both by fetching the page again and swapping its [data-swap] parts.

const POLL_MILLISECONDS = 2500;
const TYPING_MILLISECONDS = 150;
let latestRequest = 0;

async function swap(url) {
  const request = ++latestRequest;
  const response = await fetch(url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (request !== latestRequest) return;
  if (document.querySelector("[data-reload]") && !fresh.querySelector("[data-reload]")) {
    if (response.ok && !document.querySelector("textarea")?.value) location.reload();
    return;
  }
  for (const part of document.querySelectorAll("[data-swap]")) {
    const next = fresh.getElementById(part.id);
    if (next && readable(next) !== readable(part)) replace(part, next);
  }
}

// A form's token differs each time, which is no reason to disturb the page.
const readable = (part) => part.innerHTML.replace(/<input[^>]*csrf_token[^>]*>/g, "");

// Keeps the keyboard's place: on the same link, or on the button of the same form.
function replace(part, next) {
  const identity = (control) => control.id || control.href || control.form?.action;
  const focused = part.contains(document.activeElement) && identity(document.activeElement);
  part.replaceChildren(...next.childNodes);
  const controls = [...part.querySelectorAll("a, button")];
  controls.find((control) => identity(control) === focused)?.focus({ preventScroll: true });
}

async function poll(pause) {
  pause.hidden = !document.querySelector("[data-busy]");
  if (pause.hidden) return;
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  // A request that fails, as during a restart, is simply made again.
  if (!pause.control.checked && !document.hidden) await swap(location.href).catch(() => {});
  poll(pause);
}

function preview(form) {
  const { bst, slider } = form.elements;
  const presets = form.querySelectorAll("[data-bst]");
  let timer;
  function choose(value, typed = false) {
    if (!typed) bst.value = value;
    const number = parseFloat(value.replace(",", "."));
    if (!Number.isNaN(number)) slider.value = number;
    for (const preset of presets) preset.ariaCurrent = Number(preset.dataset.bst) === number;
    // Until the preview has caught up, the button would save the value before this one.
    document.getElementById("save")?.setAttribute("disabled", "");
    latestRequest++;
    clearTimeout(timer);
    const url = `${form.action}?${new URLSearchParams(new FormData(form))}`;
    timer = setTimeout(swap, TYPING_MILLISECONDS, url);
  }
  slider.hidden = false;
  slider.addEventListener("input", () => choose(slider.valueAsNumber.toFixed(2)));
  bst.addEventListener("input", () => choose(bst.value, true));
  for (const preset of presets) {
    preset.addEventListener("click", (event) => {
      event.preventDefault();
      choose(preset.dataset.bst);
    });
  }
}

const pause = document.getElementById("pause");
const chooser = document.getElementById("chooser");
if (pause) poll(pause);
if (chooser) preview(chooser);
