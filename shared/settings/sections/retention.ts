import { z } from "zod";

export const retentionSchema = z
  .strictObject({
    days: z
      .number()
      .int()
      .positive()
      .optional()
      .describe("Delete finished tickets this long after their last change"),
  })
  .prefault({});
