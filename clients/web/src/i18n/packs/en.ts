export default import.meta.glob(
  [
    "../en.ts",
    "../../games/*/texts/en.ts",
    "../../moderation/texts/en.ts",
    "../../ending/texts/en.ts",
    "../../room/*/texts/en.ts",
  ],
  {
    eager: true,
    import: "en",
  },
);
