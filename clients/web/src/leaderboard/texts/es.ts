import type { en } from "./en";

export const es: typeof en = {
  pitch: "Cada partida puntuable de este servidor cambia el nivel de quienes la juegan.",
  player: "Jugador",
  rating: "Nivel",
  games: "Partidas",
  wins: "Victorias",
  yours: (rank, rating) => `Estás en el puesto ${rank}, con un nivel de ${rating}`,
  unrated: "Termina una partida puntuable para tener un nivel.",
  nobody: "Nadie tiene nivel en este juego todavía.",
  more: "Mostrar más",
  method:
    "El nivel es una estimación prudente de la habilidad, hecha con OpenSkill. Empieza en 0 y sube con las victorias y con la certeza.",
};
