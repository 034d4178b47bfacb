import { z } from "zod";
import { addressSchema } from "../../../shared/settings/sections/fields.ts";
import { doneSchema, listOf, nothing, route, timeSchema } from "./route.ts";

/** Served only by `triagedesk demo`. */
export const demoRoutes = {
  listDemoCustomers: route({
    method: "GET",
    path: "/demo/customers",
    role: "agent",
    summary: "The sample shop's customers",
    input: nothing,
    output: listOf(z.object({ email: z.string(), name: z.string(), orders: z.array(z.string()) })),
  }),
  sendDemoMail: route({
    method: "POST",
    path: "/demo/mail",
    role: "agent",
    summary: "Write to the sample mailbox as a customer",
    input: z.strictObject({
      from: addressSchema,
      subject: z.string().max(998),
      text: z.string().trim().min(1).max(20_000),
    }),
    output: doneSchema,
  }),
  listDemoMail: route({
    method: "GET",
    path: "/demo/mail",
    role: "agent",
    summary: "What a customer has sent and received",
    input: z.strictObject({ address: addressSchema }),
    output: listOf(
      z.object({
        subject: z.string(),
        text: z.string(),
        at: timeSchema,
        direction: z.enum(["sent", "received"]).describe("As the customer sees it"),
      }),
    ),
  }),
};
