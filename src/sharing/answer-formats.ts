export const ANSWER_FORMATS = ["markdown", "html", "docx", "csv", "xlsx"] as const;
export type AnswerFormat = (typeof ANSWER_FORMATS)[number];

export const MEDIA_TYPES = {
  csv: "text/csv",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};
