import type { en } from "./en";

export const pt: typeof en = {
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
