// Every form works without this script. With it, a form marked data-live fetches the same page that it would have
// loaded, and takes from that only the elements marked data-region.

const PAUSE = 250; // milliseconds after a key, before a derivation is checked
const status = document.getElementById("status");

function show(page) {
  const focused = document.activeElement;
  for (const region of document.querySelectorAll("[data-region]")) {
    const fresh = page.getElementById(region.id);
    if (fresh && fresh.innerHTML !== region.innerHTML) region.replaceChildren(...fresh.childNodes);
  }
  if (!focused.isConnected) document.getElementById(focused.id)?.focus();
  document.querySelector("[data-arrive]")?.focus();
}

async function load(form, button) {
  const fields = new URLSearchParams(new FormData(form, button));
  const address = new URL(form.getAttribute("action"), location);
  const isPost = form.method === "post";
  if (!isPost) history.replaceState(null, "", (address.search = `?${fields}`));
  try {
    const response = await fetch(address, isPost ? { method: "POST", body: fields } : {});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("[data-region]")) show(page);
    else status.textContent = page.querySelector("[role=alert]").textContent;
  } catch {
    status.textContent = "The server did not answer. What you see may be out of date.";
  }
}

for (const form of document.querySelectorAll("form[data-live]")) {
  let timer, latest, running = false;

  // One request at a time, and of those that wait only the latest.
  async function update(button) {
    clearTimeout(timer);
    latest = { button };
    if (running) return;
    running = true;
    form.classList.add("waiting");
    while (latest) {
      const pressed = latest.button?.isConnected ? latest.button : null;
      latest = null;
      await load(form, pressed);
    }
    form.classList.remove("waiting");
    running = false;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running || form.method === "post") update(event.submitter);
  });
  if (form.dataset.live === "typing") {
    form.addEventListener("input", () => {
      clearTimeout(timer);
      form.classList.add("waiting");
      timer = setTimeout(update, PAUSE);
    });
    // Going back to the page brings back what was typed, but not its verdicts.
    addEventListener("pageshow", () => form.text.value !== form.text.defaultValue && update());
  }
}

// A download leaves the page in place, so nothing says when it is done.
for (const form of document.querySelectorAll("form[data-busy]")) {
  form.addEventListener("submit", ({ submitter }) => {
    const isDownload = submitter?.hasAttribute("data-download");
    status.textContent = isDownload ? "Your browser saves the file as soon as it is made." : form.dataset.busy;
  });
  addEventListener("pageshow", () => (status.textContent = ""));
}
