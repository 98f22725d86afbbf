export default import.meta.glob(
  [
    "../es.ts",
    "../../games/*/texts/es.ts",
    "../../moderation/texts/es.ts",
    "../../ending/texts/es.ts",
    "../../room/*/texts/es.ts",
  ],
  {
    eager: true,
    import: "es",
  },
);
