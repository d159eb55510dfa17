import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** Where none is found, Playwright uses the one that `npx playwright install chromium` fetches. */
const chromium =
  process.env.SCATHE_CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

const PORT = 4817;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 90_000,
  globalTimeout: 600_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    viewport: { width: 1440, height: 860 },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: { command: `npx vite preview --port ${PORT} --strictPort`, port: PORT },
});
