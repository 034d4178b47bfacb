import { API_PREFIX, type Route } from "./route.ts";

export function hasBody({ method }: Pick<Route, "method">): boolean {
  return method !== "GET" && method !== "DELETE";
}

/** Spreads a route's input over its path and its query or body. */
export function requestFor(
  route: Pick<Route, "method" | "path">,
  input: object = {},
): { method: Route["method"]; url: string; body: object | undefined } {
  const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = route.path.replace(/:(\w+)/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields.get(name)));
    fields.delete(name);
    return value;
  });
  if (hasBody(route))
    return { method: route.method, url: API_PREFIX + path, body: Object.fromEntries(fields) };
  const query = new URLSearchParams(
    [...fields].map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
  return { method: route.method, url: API_PREFIX + path + (query && `?${query}`), body: undefined };
}
