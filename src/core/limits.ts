const KB = 1024;
const MB = 1024 * KB;

export const LIMITS = {
  bodyBytes: MB,
  batchBodyBytes: 16 * MB,
  bankBytes: 100 * MB,
  jsonDepth: 64,
  jsonValues: 1_000_000,
  itemValues: 200_000,
  actionTextBytes: MB,
  episodeSteps: 1000,
  episodeBytes: 8 * MB,
  groupMembers: 256,
  batchEpisodes: 1024,
  replyBytes: 24 * MB,
  stepCalls: 64,
  stepCallBytes: 6 * MB,
  callRequestBytes: 2 * MB,
  callAnswerBytes: MB,
  sealedEpisodeCallBytes: 8 * MB,
  callsAtOnce: 256,
  // With six calls to a relay, these two keep a request below the free plan's 1,000 calls to objects.
  requestCalls: 3072,
  requestCallRounds: 400,
  requestCallBytes: 24 * MB,
  forkBytes: 24 * MB,
  requestWork: 4_000_000,
} as const;

export function describeBytes(bytes: number): string {
  return bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} KB`;
}
