import type { App } from "./bundle";

/** The service worker looks for `build` in the page, so that it never keeps a relay's warning as the app. */
export function page(app: App, build: string): string {
  const preloads = app.preload.filter((url) => url !== app.script);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<meta name="theme-color" content="#f6f6f8">
<meta name="agent-deck-build" content="${build}">
<title>Agent Deck</title>
<link rel="icon" href="/icon.svg" type="image/svg+xml">
<link rel="apple-touch-icon" href="/icon-180.png">
<link rel="manifest" href="/manifest.webmanifest" crossorigin="use-credentials">
<link rel="stylesheet" href="${app.styles}">
<script type="module" src="${app.script}"></script>
${preloads.map((url) => `<link rel="modulepreload" href="${url}">`).join("\n")}
</head>
<body><div id="app"></div><noscript>Agent Deck needs JavaScript.</noscript></body>
</html>
`;
}

export function manifest(): string {
  return JSON.stringify({
    id: "/",
    name: "Agent Deck",
    short_name: "Agent Deck",
    description: "Steer your coding agents from your phone.",
    start_url: "/",
    scope: "/",
    display: "standalone",
    background_color: "#111216",
    theme_color: "#111216",
    icons: [
      { src: "/icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "/icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "/icon-512.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    shortcuts: [{ name: "New session", url: "/new" }],
  });
}
