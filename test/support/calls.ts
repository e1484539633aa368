export const call = (id, name, args = {}) => ({
  id,
  type: "function",
  function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
});

/** The action of an assistant message with these calls. */
export const calling = (...tool_calls) => ({ message: { role: "assistant", content: null, tool_calls } });
