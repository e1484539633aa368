const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];

const branchesOf = (schema) => schema.anyOf ?? schema.oneOf ?? [schema];
const valuesOf = (schema) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);

function newlyRefused(released, now) {
  const lostValues =
    valuesOf(now) && (valuesOf(released) ?? ["any"]).filter((v) => !valuesOf(now).includes(v));
  return [
    ...(now.required ?? [])
      .filter((name) => !released.required?.includes(name))
      .map((name) => `needs ${name}`),
    ...(lostValues ?? []).map((value) => `refuses ${value}`),
    ...LOWER_BOUNDS.filter((bound) => now[bound] > (released[bound] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((bound) => now[bound] < (released[bound] ?? Infinity)),
  ];
}

function noLongerPromised(released, now) {
  return (released.required ?? [])
    .filter((name) => !now.required?.includes(name))
    .map((name) => `may lack ${name}`);
}

/** How a schema breaks programs written against its released form. `side` is one of the two functions above. */
function schemaBreaks(released, now, side, at) {
  if (released === undefined) return [];
  if (now === undefined) return [`${at}: is gone`];
  if (branchesOf(released).length > 1 || branchesOf(now).length > 1) {
    return branchesOf(released).flatMap((branch) => {
      const attempts = branchesOf(now).map((other) => schemaBreaks(branch, other, side, at));
      return attempts.sort((a, b) => a.length - b.length)[0];
    });
  }
  return [
    ...(now.type && String(now.type) !== String(released.type) ? [`${at}: is now ${now.type}`] : []),
    ...side(released, now).map((fault) => `${at}: ${fault}`),
    ...schemaBreaks(released.items, now.items, side, `${at}[]`),
    ...schemaBreaks(released.additionalProperties || undefined, now.additionalProperties, side, `${at}.*`),
    ...Object.entries(released.properties ?? {}).flatMap(([name, field]) =>
      schemaBreaks(field, now.properties?.[name], side, `${at}.${name}`),
    ),
  ];
}

function asSchema({ parameters }) {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Everything that a released OpenAPI document offered and today's does not. Additions are no break. */
export function documentBreaks(released, now) {
  const jsonOf = (part) => part?.content["application/json"]?.schema;
  return Object.entries(released.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, before]) => {
      const at = `${method} ${path}`;
      const after = now.paths[path]?.[method];
      if (!after) return [`${at}: is gone`];
      return [
        ...schemaBreaks(asSchema(before), asSchema(after), newlyRefused, `${at} parameters`),
        ...schemaBreaks(jsonOf(before.requestBody), jsonOf(after.requestBody), newlyRefused, `${at} body`),
        ...schemaBreaks(
          jsonOf(before.responses[200]),
          jsonOf(after.responses[200]),
          noLongerPromised,
          `${at} reply`,
        ),
      ];
    }),
  );
}
