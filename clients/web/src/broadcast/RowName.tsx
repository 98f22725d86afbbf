import { useFit } from "../ui/Fit";

/** A name in a row of fixed height. A long one shrinks and takes two lines, since its end may be what tells it apart. */
export function RowName({ name }: { name: string }) {
  return (
    <span ref={useFit(name)} class="row-name">
      <bdi>{name}</bdi>
    </span>
  );
}
