// Light or dark: the system's choice until the button is pressed. It runs before the first paint.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const usual = () => (system.matches ? "dark" : "light");
  // A browser that blocks storage throws, and the choice then lasts only as long as the page.
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  const follow = () => (root.dataset.theme = stored((store) => store.getItem("theme")) ?? usual());

  follow();
  system.addEventListener("change", follow);
  document.addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    stored((store) =>
      theme === usual() ? store.removeItem("theme") : store.setItem("theme", theme),
    );
    root.dataset.theme = theme;
  });
})();
