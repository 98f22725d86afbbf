import { translated } from "../i18n";

const en = {
  pitch: "Every rated game on this server moves its players’ ratings.",
  player: "Player",
  rating: "Rating",
  games: "Games",
  wins: "Wins",
  yours: (rank: number, rating: string) => `You are number ${rank}, with a rating of ${rating}`,
  unrated: "Finish a rated game to get a rating.",
  nobody: "Nobody has a rating in this game yet.",
  more: "Show more",
  method:
    "A rating is a cautious estimate of skill by OpenSkill. It starts at 0, and grows with wins and with certainty.",
};

const pt: typeof en = {
  pitch: "Cada jogo ranqueado neste servidor mexe no rating de quem jogou.",
  player: "Jogador",
  rating: "Rating",
  games: "Jogos",
  wins: "Vitórias",
  yours: (rank, rating) => `Você está em ${rank}º, com rating ${rating}`,
  unrated: "Termine um jogo ranqueado para ganhar um rating.",
  nobody: "Ninguém tem rating neste jogo ainda.",
  more: "Mostrar mais",
  method:
    "O rating é uma estimativa cautelosa de habilidade, pelo OpenSkill. Começa em 0 e sobe com vitórias e com a certeza.",
};

const it: typeof en = {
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

export const texts = translated({ en, "pt-BR": pt, it });
