import type { en } from "./en";

export const it: typeof en = {
  pitch: "Ogni partita classificata su questo server cambia il rating di chi la gioca.",
  player: "Giocatore",
  rating: "Rating",
  games: "Partite",
  wins: "Vittorie",
  yours: (rank, rating) => `Sei al ${rank}º posto, con un rating di ${rating}`,
  unrated: "Finisci una partita classificata per avere un rating.",
  nobody: "Nessuno ha ancora un rating in questo gioco.",
  more: "Mostra altri",
  method:
    "Il rating è una stima prudente dell’abilità, con OpenSkill. Parte da 0 e cresce con le vittorie e con la certezza.",
};
