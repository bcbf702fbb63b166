// Shows one launch at a time, and ties its timeline to its source.

/** Returns the launch's timeline. A line of the source and its calls are chosen together. */
function startLaunch(section) {
  const source = section.querySelector(".source");
  const rows = new Map([...source.querySelectorAll("[data-place]")].map((row) => [row.dataset.place, row]));
  const choose = (place) => {
    source.querySelector(".chosen")?.classList.remove("chosen");
    rows.get(place)?.classList.add("chosen");
    timeline.choose(place);
  };
  const chooseAndScroll = (place) => {
    choose(place);
    if (rows.has(place)) source.scrollTop = rows.get(place).offsetTop - source.clientHeight / 2;
  };
  const timeline = new Timeline(section, chooseAndScroll, (place) => rows.get(place)?.lastChild.textContent.trim());

  for (const [place, row] of rows) {
    const toggle = () => choose(timeline.chosenPlace === place ? null : place);
    row.addEventListener("click", toggle);
    row.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  }
  for (const link of section.querySelectorAll("[data-goto]")) {
    link.disabled = !rows.has(link.dataset.goto);
    link.addEventListener("click", () => {
      chooseAndScroll(link.dataset.goto);
      source.scrollIntoView({ block: "nearest" });
    });
  }
  return timeline;
}

const timelines = new Map(); // by section, once it has been shown

/** The address names the launch, as in #launch-2. */
function showLaunch() {
  const sections = [...document.querySelectorAll(".launch")];
  const shown = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  if (!shown) return;
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.id}` ? "true" : null;
  if (!timelines.has(shown)) timelines.set(shown, startLaunch(shown));
}

addEventListener("hashchange", showLaunch);
showLaunch();
