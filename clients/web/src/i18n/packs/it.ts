export default import.meta.glob(
  [
    "../it.ts",
    "../../games/*/texts/it.ts",
    "../../moderation/texts/it.ts",
    "../../ending/texts/it.ts",
    "../../room/*/texts/it.ts",
  ],
  {
    eager: true,
    import: "it",
  },
);
