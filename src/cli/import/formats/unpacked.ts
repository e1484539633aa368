import { describeBytes, LIMITS } from "../../../core/limits.ts";
import { messageOf } from "../../terminal.ts";

export class UnpacksTooLarge extends Error {
  constructor() {
    super(
      `It unpacks to more than ${describeBytes(LIMITS.bankBytes)}, a bank's limit; keep fewer rows or columns`,
    );
  }
}

export function checkUnpackedSize(bytes: number): void {
  if (bytes > LIMITS.bankBytes) throw new UnpacksTooLarge();
}

/** A library's own error seldom says that the file is at fault. */
export async function unpacked<Value>(format: string, unpack: () => Promise<Value>): Promise<Value> {
  try {
    return await unpack();
  } catch (error) {
    if (error instanceof UnpacksTooLarge) throw error;
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw new UnpacksTooLarge();
    throw new Error(`It is cut off, corrupt or not ${format} (${messageOf(error)})`, { cause: error });
  }
}
