// Light or dark follows the system until the user chooses.

const KEY = "batchgate-theme";
const root = document.documentElement;

export function applyTheme() {
  root.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (root.dataset.theme === "system" || root.dataset.theme === system) {
    localStorage.setItem(KEY, system === "dark" ? "light" : "dark");
  } else localStorage.removeItem(KEY);
  applyTheme();
}
