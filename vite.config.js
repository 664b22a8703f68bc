import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  publicDir: false,
  // Older targets would turn light-dark() into rules that the theme button cannot override.
  build: { target: ["chrome123", "firefox125", "safari17.5"], assetsInlineLimit: 0 },
  worker: { format: "es" },
  optimizeDeps: { entries: ["index.html"] },
  server: { watch: { ignored: ["**/target/**"] } },
});
