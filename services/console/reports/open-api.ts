import { z } from "zod";
import { settingsSchema } from "../../../shared/settings/settings.ts";
import { hasBody } from "../contract/request-for.ts";
import { API_PREFIX, CSRF_HEADER, errorSchema, type Route } from "../contract/route.ts";

type Schema = z.core.JSONSchema.BaseSchema;

const ROLES = {
  public: "Needs no login.",
  agent: "Agents and administrators.",
  admin: "Administrators only.",
};
const BYTES = { schema: { type: "string", format: "binary" } };

export function openApiDocument(routes: Record<string, Route>): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries(routes)) {
    const path = API_PREFIX + route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(name, route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Triagedesk", version: "1" },
    security: [{ token: [] }, { session: [] }],
    paths,
    components: {
      schemas: { Error: toSchema(errorSchema, "output"), Settings: toSchema(settingsSchema, "input") },
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        session: {
          type: "apiKey",
          in: "cookie",
          name: "triagedesk_session",
          description: `A request that changes something also needs an ${CSRF_HEADER} header.`,
        },
      },
    },
  };
}

function operation(operationId: string, route: Route): object {
  const { properties = {}, required = [], ...input } = toSchema(route.input, "input");
  const inPath = (name: string): boolean => route.path.split("/").includes(`:${name}`);
  const inBody = (name: string): boolean => hasBody(route) && !inPath(name);
  const fields = Object.entries(properties);
  const body = {
    ...input,
    properties: Object.fromEntries(fields.filter(([name]) => inBody(name))),
    required: required.filter(inBody),
  };
  return {
    operationId,
    summary: route.summary,
    description: ROLES[route.role],
    ...(route.role === "public" && { security: [] }),
    parameters: fields
      .filter(([name]) => !inBody(name))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? "path" : "query",
        required: required.includes(name),
        schema,
      })),
    ...(hasBody(route) && {
      requestBody: {
        required: body.required.length > 0,
        content: {
          "application/json": { schema: body },
          ...Object.fromEntries((route.accepts ?? []).map((type) => [type, BYTES])),
        },
      },
    }),
    responses: {
      200: {
        description: "Done",
        content: route.produces
          ? { [route.produces]: BYTES }
          : { "application/json": { schema: toSchema(route.output, "output") } },
      },
      default: {
        description: "Refused or failed",
        content: { "application/json": { schema: { $ref: "#/components/schemas/Error" } } },
      },
    },
  };
}

function toSchema(schema: z.ZodType, io: "input" | "output"): Schema {
  return { ...z.toJSONSchema(schema, { io, unrepresentable: "any" }), $schema: undefined };
}
