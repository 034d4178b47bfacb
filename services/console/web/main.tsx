import "./api/without-eval.ts";
import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/hooks.ts";
import { Toasts } from "./components/toasts.tsx";
import { ChangeConfirmation } from "./proof/confirm-change.tsx";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./shell/theme.ts";
import "./styles/index.css";

applyTheme();
createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={queryClient}>
    <Tooltip.Provider delayDuration={350}>
      <App />
      <ChangeConfirmation />
      <Toasts />
    </Tooltip.Provider>
  </QueryClientProvider>,
);
