import { defineConfig } from "vite";

export default defineConfig({
  // The site then works from any folder of any static host.
  base: "./",
  build: { chunkSizeWarningLimit: 1000 },
  optimizeDeps: { exclude: ["scathe"] },
  server: { host: "127.0.0.1", fs: { allow: [".", "../packs"] } },
  preview: { host: "127.0.0.1" },
});
