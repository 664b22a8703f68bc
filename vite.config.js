import { createHash } from "node:crypto";
import fs from "node:fs";
import { defineConfig } from "vite";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** What only the built site has: the development server injects styles and changes files. */
const site = {
  name: "site",
  apply: "build",
  enforce: "post",
  transformIndexHtml: (html) =>
    html.replace(/<meta charset.*/, `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`),
  generateBundle(_, bundle) {
    const files = Object.keys(bundle).sort();
    // The names of all other files hold a hash of their content.
    const version = createHash("sha256").update(files.join()).update(bundle["index.html"].source).digest("hex");
    const known = `const site = ${JSON.stringify({ version, files })};\n`;
    const source = known + fs.readFileSync(new URL("web/offline.js", import.meta.url), "utf8");
    this.emitFile({ type: "asset", fileName: "offline.js", source });
  },
};

export default defineConfig({
  // Relative addresses let the site work under any path.
  base: "./",
  publicDir: false,
  plugins: [site],
  // Older targets would turn light-dark() into rules that the theme button cannot override.
  build: { target: ["chrome123", "firefox125", "safari17.5"], assetsInlineLimit: 0 },
  worker: { format: "es" },
  optimizeDeps: { entries: ["index.html"] },
  server: { watch: { ignored: ["**/target/**"] } },
});
