import { defineConfig, type Plugin } from "vite";

const SERVER = "http://127.0.0.1:8080";

/** Has the page fetch `main.tsx` and its styles at once. `boot.ts` imports it only when the texts have come. */
const preloadMain: Plugin = {
  name: "preload-main",
  transformIndexHtml(_, { bundle = {} }) {
    const main = Object.values(bundle).find((file) => file.type === "chunk" && file.name === "main");
    if (main?.type !== "chunk") return [];
    const link = (rel: string, file: string) => ({
      tag: "link",
      attrs: { rel, crossorigin: true, href: `./${file}` },
      injectTo: "head" as const,
    });
    const styles = [...(main.viteMetadata?.importedCss ?? [])];
    return [link("modulepreload", main.fileName), ...styles.map((file) => link("stylesheet", file))];
  },
};

export default defineConfig({
  // Relative addresses let one build work under any path prefix.
  base: "./",
  // The Content-Security-Policy allows no data: URLs.
  build: { assetsInlineLimit: 0, target: "es2022" },
  plugins: [preloadMain],
  server: { proxy: { "/inktable.": SERVER, "/live": { target: SERVER, ws: true } } },
});
