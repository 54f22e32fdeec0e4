// Streamlit adds an entry to the browser's history for each change to the address, and one click
// can make three. With one entry for each thing that the user does, Back goes where they were.
if (!window.evenhandHistory) {
  window.evenhandHistory = true;
  let acted = false;
  for (const kind of ["pointerdown", "click", "keydown"]) {
    addEventListener(kind, () => { acted = true; }, true);
  }
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };
}
