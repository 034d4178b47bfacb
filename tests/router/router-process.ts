import { startRouter } from "../../services/router/main.ts";
import { readEnvironment } from "../../shared/environment.ts";
import { openRuntime } from "../../shared/runtime.ts";

startRouter(await openRuntime(readEnvironment(), undefined));
