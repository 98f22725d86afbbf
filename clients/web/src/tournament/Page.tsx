export function Page(_: { parts: string[] }) {
  return null;
}
