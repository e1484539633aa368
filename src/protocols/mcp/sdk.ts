// Named here, so that the bundle leaves out the rest of the SDK, which `import()` alone would keep.
export { createMcpHandler, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
// Sharing zod with the SDK makes esbuild load it lazily; unless "zod" is named here too, nothing loads it for the rest.
export { ZodError } from "zod";
