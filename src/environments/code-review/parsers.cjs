// Lezer unpacks a grammar's tables as it loads. A step cannot wait for `import()`, so this is CommonJS.
let jsx;

exports.parsePython = (source) => require("@lezer/python").parser.parse(source);

exports.parseJavaScript = (source) => {
  jsx ??= require("@lezer/javascript").parser.configure({ dialect: "jsx" });
  return jsx.parse(source);
};
