import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../../../dist/services/console/web",
    emptyOutDir: true,
    // The content security policy allows no inlined fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
  },
  server: { proxy: { "/api": "http://127.0.0.1:3000" } },
});
