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

/** The part of an article under one heading. */
export interface Passage {
  title: string;
  /** Empty for the text before the first heading. */
  heading: string;
  text: string;
  url: string | null;
  language: string;
  /** False when the section was too long and this is one piece of it. */
  whole: boolean;
}
