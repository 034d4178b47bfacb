import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../../../dist/services/console/web",
    emptyOutDir: true,
    // The content security policy allows no inlined fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // Libraries mark themselves "use client", which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { "/api": "http://127.0.0.1:3000" } },
});
