// Reads a JSON list of Argdown texts on standard input, and prints what the official parser makes of each.
const fs = require("fs");
const { ArgdownApplication, ParserPlugin, DataPlugin, ModelPlugin, IEquivalenceClass } = require("@argdown/core");

const application = new ArgdownApplication();
application.addPlugin(new ParserPlugin({ throwExceptions: true }), "parse");
application.addPlugin(new DataPlugin(), "model");
application.addPlugin(new ModelPlugin(), "model");

const mapValues = (object, convert) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, convert(v)]));

function end(node) {
  if (node.type === "inference") return ["inference", `${node.argumentTitle}/${node.conclusionIndex}`];
  return [node.type === "argument" ? "argument" : "statement", node.title];
}

function occurrences(node) {
  const canonical = IEquivalenceClass.getCanonicalMember(node);
  return {
    text: canonical && !canonical.isReference ? canonical.text || "" : "",
    tags: node.tags || [],
    data: node.members.map((member) => member.data ?? null),
  };
}

function parse(input) {
  const { statements, arguments: args, relations } = application.run({
    input,
    process: ["parse", "model"],
    throwExceptions: true,
    logLevel: "none",
  });
  const line = ({ title, inference }) => ({ title, rules: inference?.inferenceRules ?? null, data: inference?.data ?? null });
  return {
    statements: mapValues(statements, occurrences),
    arguments: mapValues(args, (argument) => ({ ...occurrences(argument), structure: argument.pcs.map(line) })),
    relations: relations.map((relation) => [end(relation.from), relation.relationType, end(relation.to)]),
  };
}

function attempt(input) {
  try {
    return JSON.stringify(parse(input), (_, value) => (value === Infinity ? Number.MAX_VALUE : value));
  } catch (error) {
    return JSON.stringify({ error: String(error.message).slice(0, 300) });
  }
}

process.stdout.write(`[${JSON.parse(fs.readFileSync(0, "utf8")).map(attempt).join(",")}]`);
