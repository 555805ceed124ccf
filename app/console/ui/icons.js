// Line icons on a grid of 24.

const CIRCLE = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const TRAY = "M4 16v3a1 1 0 0 0 1 1h14a1 1 0 0 0 1-1v-3";
const PATHS = {
  jobs: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  arrays: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  plus: "M12 5v14M5 12h14",
  submit: `${CIRCLE}M12 8v8M8 12h8`,
  machines: "M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.01M8 16.5h.01",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  folder: "M3 6a1 1 0 0 1 1-1h5l2 3h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1z",
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  download: `${TRAY}M12 4v11M7.5 11l4.5 4.5l4.5-4.5`,
  upload: `${TRAY}M12 15V4M7.5 8.5L12 4l4.5 4.5`,
  play: "M7 5l12 7l-12 7z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  retry: "M19.5 13a7.5 7.5 0 1 1-2.2-6.3L20 9M20 4v5h-5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  check: `${CIRCLE}M8 12.5l3 3l5-6`,
  alert: `${CIRCLE}M12 7.5v5.5M12 16.5h.01`,
  clock: `${CIRCLE}M12 7v5l3 2`,
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4l-4 4",
  code: "M8 7l-5 5l5 5M16 7l5 5l-5 5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  left: "M14 6l-6 6l6 6",
  right: "M10 6l6 6l-6 6",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
