export default import.meta.glob(
  [
    "../pt.ts",
    "../../games/*/texts/pt.ts",
    "../../moderation/texts/pt.ts",
    "../../ending/texts/pt.ts",
    "../../room/*/texts/pt.ts",
  ],
  {
    eager: true,
    import: "pt",
  },
);
