import { config } from "zod";

// Otherwise zod tries `new Function`, which the content security policy reports. Import this before any schema.
config({ jitless: true });
