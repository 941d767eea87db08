// A classic script in <head>, so that the chosen theme is set before the first paint.
try {
  const theme = JSON.parse(localStorage.getItem("sketchweb.settings") ?? "{}").theme;
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // With storage blocked, the system's theme holds.
}
