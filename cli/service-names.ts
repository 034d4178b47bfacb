export const SERVICE_NAMES = ["ingest", "classifier", "router", "responder", "console"] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];
