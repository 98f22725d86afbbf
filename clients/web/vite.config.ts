import { defineConfig } from "vite";

const SERVER = "http://127.0.0.1:8080";

export default defineConfig({
  // Relative addresses let one build work under any path prefix.
  base: "./",
  // The Content-Security-Policy allows no data: URLs.
  build: { assetsInlineLimit: 0, target: "es2022" },
  server: { proxy: { "/inktable.": SERVER, "/live": { target: SERVER, ws: true } } },
});
