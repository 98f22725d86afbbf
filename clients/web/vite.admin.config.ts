import { defineConfig, mergeConfig } from "vite";
import app from "./vite.config";

// The console has a build of its own, so that all its files are under /admin/ and the players' app shares none.
export default mergeConfig(
  app,
  defineConfig({
    root: "src/admin",
    publicDir: false,
    build: { outDir: "../../dist/admin", emptyOutDir: true },
  }),
);
