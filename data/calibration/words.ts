// Model-written.

const words = (text: string): string[] => text.split(" ");

export const SHORT_WORDS = words(
  "cat dog sun map pen cup hat box fig jam owl web lamp fish bird milk rock tree wind frog drum leaf ship moon rain gold coat desk farm hill apple bread chair cloud grape house lemon mouse plant river stone tiger train whale brush crown field glass horse night",
);

export const LONG_WORDS = words(
  "blanket chimney dolphin feather harvest journey kitchen lantern monster necklace orchard penguin rainbow sandwich thunder umbrella village whistle mountain elephant hospital notebook painting scissors treasure triangle daughter festival keyboard mushroom butterfly chocolate crocodile adventure furniture telescope pineapple waterfall newspaper staircase carpenter dandelion gardener labyrinth magazine nightmare porcupine raspberry saxophone tangerine vegetable wardrobe cinnamon envelope flamingo hurricane marmalade parachute sunflower trombone",
);

/** The words of a group rhyme with each other, and with none of another group. */
export const RHYMES = [
  "cat hat mat flat",
  "night kite light white",
  "rain lane train plane",
  "moon spoon noon soon",
  "tree sea key bee",
  "coat boat note goat",
  "bread red head sled",
  "chair bear hair stare",
  "snow toe glow crow",
  "ring king wing spring",
  "clock rock sock block",
  "whale tail snail sale",
].map(words);
