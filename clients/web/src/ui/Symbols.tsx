/** Symbols, pawns, avatars and the logo. Whatever has a colour also has a shape or a text, for accessibility. */

import { Pawn } from "@inktable/sdk";
import { t } from "../i18n";
import { brand } from "../page";

const SHAPES = [
  "M12 2l3 7 7 .6-5.4 4.8 1.7 7.1L12 17.7l-6.3 3.8 1.7-7.1L2 9.6 9 9z",
  "M15 2a10 10 0 107 13A8.5 8.5 0 0115 2z",
  "M12 21C5 16 2 12 2 8a5 5 0 0110-1 5 5 0 0110 1c0 4-3 8-10 13z",
  "M12 3l10 18H2z",
  "M12 1l10 11-10 11L2 12z",
  "M14 1L4 14h6l-1 9 11-13h-6z",
];
const PAWN_HEADS = {
  [Pawn.UNSPECIFIED]: "",
  [Pawn.RED]: "M12 1a6 6 0 100 12 6 6 0 000-12z",
  [Pawn.BLUE]: "M6.5 2h11v11h-11z",
  [Pawn.GREEN]: "M12 1l7.5 12h-15z",
  [Pawn.YELLOW]: "M12 .5l7 7-7 7-7-7z",
};

/** One of six symbols, in the order of `t.symbols`. */
export function Shape({ symbol }: { symbol: number }) {
  return (
    <svg class="shape" viewBox="0 0 24 24" role="img" aria-label={t.symbols[symbol]}>
      <path d={SHAPES[symbol]} />
    </svg>
  );
}

export function PawnFigure({ pawn }: { pawn: Pawn }) {
  return (
    <svg class={`pawn pawn-${pawn}`} viewBox="0 0 24 30" role="img" aria-label={t.pawns[pawn]}>
      <path d="M9 10h6c0 8 6 12 6 18H3c0-6 6-10 6-18z" />
      <path d={PAWN_HEADS[pawn]} />
    </svg>
  );
}

export function Avatar({ name, hue }: { name: string; hue: number }) {
  return (
    <span class={`avatar hue-${hue % 6}`} aria-hidden="true">
      {[...name][0]?.toUpperCase()}
    </span>
  );
}

export function LogoImage({ alt = "" }: { alt?: string }) {
  return <img class={brand.hasOwnLogo ? "own" : undefined} src={brand.logoUrl} alt={alt} width="64" height="64" />;
}

/** The logo and the name, as a link if there is somewhere to go. */
export function Logo({ href }: { href?: string | undefined }) {
  const Tag = href ? "a" : "span";
  return (
    <Tag class="logo" href={href}>
      <LogoImage />
      <bdi>{brand.name}</bdi>
    </Tag>
  );
}
