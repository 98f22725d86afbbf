export function Token({ value, bonus }: { value: number; bonus?: boolean }) {
  return <span class={bonus ? "token bonus" : "token"}>{value}</span>;
}
