export { defineEnvironment } from "./core/define.ts";
export { createGym, type GymWorker } from "./gym.ts";
