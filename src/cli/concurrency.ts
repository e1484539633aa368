/** Works on 0 to `count` − 1, `limit` at a time. After an error it begins no more, and waits for the rest. */
export async function forEachIndex(
  count: number,
  limit: number,
  work: (index: number) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count && errors.length === 0) await work(next++).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: Math.min(limit, count) }, lane));
  if (errors.length > 0) throw errors[0];
}
