"use strict";
// The theme button and the Copy buttons. They work on elements added later too, and need no other script.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function switchTheme() {
  const { dataset } = document.documentElement;
  const now = dataset.theme ?? (prefersDark.matches ? "dark" : "light");
  dataset.theme = now === "dark" ? "light" : "dark";
  dispatchEvent(new Event("themechange"));
}

/** Where the browser refuses the clipboard, the command is left selected. */
async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

prefersDark.addEventListener("change", () => dispatchEvent(new Event("themechange")));
addEventListener("click", ({ target }) => {
  if (target.closest?.("#theme")) switchTheme();
  else if (target.matches?.(".copy")) copyCommand(target);
});
