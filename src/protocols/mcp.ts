import { isObject, type JsonObject } from "../core/json.ts";

const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;

export function answerMcp(request: unknown): JsonObject {
  const { id = null, method } = isObject(request) ? request : ({} as JsonObject);
  const error =
    typeof method === "string"
      ? { code: METHOD_NOT_FOUND, message: `Unknown method ${method}` }
      : { code: INVALID_REQUEST, message: "A JSON-RPC request needs a method" };
  return { jsonrpc: "2.0", id, error };
}
