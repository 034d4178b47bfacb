import { z } from "zod";
import { httpUrlSchema } from "../settings/sections/fields.ts";

export const MAX_ARTICLE_CHARS = 200_000;

export const articleInputSchema = z.strictObject({
  title: z.string().trim().min(1).max(200),
  body: z.string().trim().min(1).max(MAX_ARTICLE_CHARS).describe("Markdown; each heading starts a passage"),
  url: httpUrlSchema.nullable().default(null).describe("Where customers can read it"),
});
export type ArticleInput = z.infer<typeof articleInputSchema>;

/** A row of `articles`. */
export interface Article extends ArticleInput {
  id: number;
  updatedBy: string;
  updatedAt: Date;
}
